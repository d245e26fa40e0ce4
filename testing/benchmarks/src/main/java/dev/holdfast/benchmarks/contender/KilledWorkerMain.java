package dev.holdfast.benchmarks.contender;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.holdfast.Handler;
import dev.holdfast.Holdfast;
import dev.holdfast.Worker;
import dev.holdfast.benchmarks.measure.Jvm;
import dev.holdfast.benchmarks.measure.Outcome;
import dev.holdfast.benchmarks.measure.Payloads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** A Holdfast worker in a JVM of its own, which holds one job until it is killed. */
public final class KilledWorkerMain {
    private KilledWorkerMain() {}

    /**
     * Kills a worker that has just started a job, and times how long another takes to start that job again.
     *
     * @param lease null for the default
     */
    public static Outcome redeliver(String url, @Nullable Duration lease, Duration patience)
            throws InterruptedException {
        Process victim = Jvm.start(
                List.of(), KilledWorkerMain.class, lease == null ? List.of(url) : List.of(url, lease.toString()));
        try (Holdfast holdfast = Holdfast.connect(url)) {
            HoldfastQueue.queue(holdfast).enqueue(Payloads.of(0));
            if (victim.inputReader(UTF_8).readLine() == null) {
                throw new IOException("The worker that was to be killed ended by itself.");
            }
            CountDownLatch started = new CountDownLatch(1);
            try (Worker survivor = work(holdfast, lease, job -> started.countDown())) {
                victim.destroyForcibly();
                long killedAt = System.nanoTime();
                boolean redelivered = started.await(patience.toMillis(), MILLISECONDS);
                return Outcome.since(killedAt, 1).plusErrors(redelivered ? 0 : 1);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            victim.destroyForcibly();
        }
    }

    /** Takes the server's address and perhaps a lease, and prints a line when it holds the job. */
    public static void main(String[] args) throws IOException {
        work(Holdfast.connect(args[0]), args.length > 1 ? Duration.parse(args[1]) : null, job -> {
            System.out.println("holding");
            new CountDownLatch(1).await();
        });
        // The input ends if the benchmark dies first.
        System.in.readAllBytes();
        Runtime.getRuntime().halt(1);
    }

    private static Worker work(Holdfast holdfast, @Nullable Duration lease, Handler<String> handler) {
        Worker.Builder worker = holdfast.worker().handle(HoldfastQueue.queue(holdfast), handler);
        return (lease == null ? worker : worker.lease(lease)).start();
    }
}
