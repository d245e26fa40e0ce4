package dev.holdfast.benchmarks.measure;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Sends {@link Arrivals} on time, and notes when each job starts. */
public final class PacedRun {
    /**
     * How late a send may be before the lateness counts as latency. Up to this it is the timer's doing. Beyond it the
     * process has stalled, and a real caller would have been kept waiting.
     */
    public static final int TIMER_SLACK_MILLIS = 2;

    private final Arrivals arrivals;
    private final Tally tally;
    private final long[] dueAt;
    private final AtomicLongArray startedAt;

    /** Adds a job without waiting for Redis, so that a slow reply never holds up the next arrival. */
    public interface Sender {
        CompletionStage<?> send(String payload, Duration delay);
    }

    public PacedRun(Arrivals arrivals) {
        this.arrivals = arrivals;
        this.tally = new Tally(arrivals.jobs());
        this.dueAt = new long[arrivals.jobs()];
        this.startedAt = new AtomicLongArray(arrivals.jobs());
    }

    /** The whole of the contender's handler. */
    public void handle(String payload) {
        long now = System.nanoTime();
        int number = Payloads.numberOf(payload);
        startedAt.compareAndSet(number, 0, now);
        tally.count(number);
    }

    /** Sends every job, and waits for them all to start. */
    public Latencies send(Sender sender) throws InterruptedException {
        CompletableFuture<?>[] sends = new CompletableFuture<?>[arrivals.jobs()];
        long start = System.nanoTime();
        for (int number = 0; number < sends.length; number++) {
            long planned = start + SECONDS.toNanos(number) / arrivals.perSecond();
            Duration delay = Duration.ofMillis(arrivals.delaysMillis().get(number));
            long late = waitUntil(planned);
            dueAt[number] = planned + Math.min(late, MILLISECONDS.toNanos(TIMER_SLACK_MILLIS)) + delay.toNanos();
            sends[number] = sender.send(Payloads.of(number), delay).toCompletableFuture();
        }
        CompletableFuture.allOf(sends).join();
        tally.await();

        List<Double> millis = IntStream.range(arrivals.leadIn(), sends.length)
                .filter(number -> startedAt.get(number) != 0)
                .mapToObj(number -> (startedAt.get(number) - dueAt[number]) / 1e6)
                .toList();
        return new Latencies(millis, tally.missing() + tally.repeats());
    }

    /**
     * Sends jobs without delays through a client that waits for each reply. Handing the call to another thread would add
     * to its latency. A reply that holds up the next arrival counts against that one, as any stall does.
     */
    public Latencies sendBlocking(Consumer<String> sender) throws InterruptedException {
        return send((payload, delay) -> {
            sender.accept(payload);
            return CompletableFuture.completedFuture(payload);
        });
    }

    /** Returns the {@link System#nanoTime()} at which the first timed job fell due. */
    public long timedFrom() {
        return dueAt[arrivals.leadIn()];
    }

    /** Returns the {@link System#nanoTime()} at which the last job fell due. */
    public long timedUntil() {
        return dueAt[dueAt.length - 1];
    }

    /** Returns by how many nanoseconds the moment was overshot. */
    private static long waitUntil(long moment) {
        long early;
        while ((early = moment - System.nanoTime()) > 0) {
            LockSupport.parkNanos(early);
        }
        return -early;
    }
}
