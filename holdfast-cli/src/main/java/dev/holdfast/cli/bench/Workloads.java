package dev.holdfast.cli.bench;

import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.Worker;
import dev.holdfast.cli.command.CommandFailure;
import dev.holdfast.internal.util.Durations;
import java.time.Duration;
import java.util.Collections;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** The measured pieces of work. Each checks that all of its jobs are accounted for before it gives a figure. */
final class Workloads {
    static final int PAYLOAD_BYTES = 100;

    private static final int BULK = 10_000;
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final Duration TIME_TO_FALL_IDLE = Duration.ofMillis(2);

    private Workloads() {}

    static Duration enqueueInBulk(JobQueue<byte[]> queue, int jobs) throws InterruptedException {
        byte[] payload = new byte[PAYLOAD_BYTES];
        long start = System.nanoTime();
        for (int left = jobs; left > 0; left -= BULK) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            queue.enqueueAll(Collections.nCopies(Math.min(left, BULK), payload));
        }
        Duration time = since(start);
        checkCount("enqueued", queue.stats().enqueued(), jobs);
        return time;
    }

    static Duration enqueueSingly(JobQueue<byte[]> queue, int jobs, int threads) throws InterruptedException {
        byte[] payload = new byte[PAYLOAD_BYTES];
        AtomicInteger left = new AtomicInteger(jobs);
        Duration time = Threads.repeat(threads, () -> {
            boolean more = left.getAndDecrement() > 0;
            if (more) {
                queue.enqueue(payload);
            }
            return more;
        });
        checkCount("enqueued", queue.stats().enqueued(), jobs);
        return time;
    }

    /** Runs all ready jobs. The time includes closing the worker, which is when the last of them are settled. */
    static Duration drain(Holdfast holdfast, JobQueue<byte[]> queue, int concurrency) throws InterruptedException {
        int jobs = Math.toIntExact(queue.stats().ready());
        CountDownLatch left = new CountDownLatch(jobs);
        long start = System.nanoTime();
        try (Worker worker = holdfast.worker()
                .concurrency(concurrency)
                .shutdownHook(false)
                .handle(queue, job -> left.countDown())
                .start()) {
            for (long before = jobs; !left.await(TIMEOUT.toSeconds(), TimeUnit.SECONDS); before = left.getCount()) {
                if (left.getCount() == before) {
                    throw stalled();
                }
            }
        }
        Duration time = since(start);
        checkCount("completed", queue.stats().completed(), jobs);
        return time;
    }

    /** Measures the time from the call of {@code enqueue} to the start of the handler, one job at a time. */
    static Latencies startLatency(Holdfast holdfast, JobQueue<byte[]> queue, int jobs) throws InterruptedException {
        byte[] payload = new byte[PAYLOAD_BYTES];
        BlockingQueue<Long> starts = new LinkedBlockingQueue<>();
        Latencies latencies = new Latencies();
        try (Worker worker = holdfast.worker()
                .shutdownHook(false)
                .handle(queue, job -> starts.add(System.nanoTime()))
                .start()) {
            for (int i = 0; i < jobs; i++) {
                Thread.sleep(TIME_TO_FALL_IDLE.toMillis());
                long sent = System.nanoTime();
                queue.enqueue(payload);
                Long started = starts.poll(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
                if (started == null) {
                    throw stalled();
                }
                latencies.record(started - sent);
            }
        }
        checkCount("completed", queue.stats().completed(), jobs);
        return latencies;
    }

    private static Duration since(long startNanos) {
        return Duration.ofNanos(System.nanoTime() - startNanos);
    }

    private static void checkCount(String what, long counted, long expected) {
        if (counted != expected) {
            throw new CommandFailure("Redis counts %s jobs as %s, not %s, so there is no figure to give."
                    .formatted(counted, what, expected));
        }
    }

    private static CommandFailure stalled() {
        return new CommandFailure("No job has run for " + Durations.text(TIMEOUT) + ". Check that Redis is up.");
    }
}
