package dev.holdfast.benchmarks.measure;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.function.LongSupplier;

/** Times the draining of a backlog, from before the worker starts until Redis has recorded the last job as done. */
public final class Drain {
    private final int jobs;
    private final Tally tally;
    private final long startNanos;

    /** Starts the clock. */
    public Drain(int jobs) {
        this.jobs = jobs;
        this.tally = new Tally(jobs);
        this.startNanos = System.nanoTime();
    }

    /** The whole of every contender's handler. */
    public void handle(String payload) {
        tally.count(Payloads.numberOf(payload));
    }

    /**
     * Waits for the end and stops the clock.
     *
     * @param unfinished asks Redis how many jobs are not done yet
     */
    public Outcome finish(LongSupplier unfinished) throws InterruptedException {
        // Redis is not asked until the handlers are through, so that asking costs the contender nothing.
        tally.await();
        long deadline = System.nanoTime() + SECONDS.toNanos(Tally.PATIENCE_SECONDS);
        long left = unfinished.getAsLong();
        while (left != 0 && System.nanoTime() - deadline < 0) {
            Thread.sleep(1);
            left = unfinished.getAsLong();
        }
        return Outcome.since(startNanos, jobs).plusErrors(Math.max(tally.missing(), Math.abs(left)) + tally.repeats());
    }
}
