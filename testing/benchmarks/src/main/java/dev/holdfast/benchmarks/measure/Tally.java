package dev.holdfast.benchmarks.measure;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.LongAdder;

/** Which jobs a handler has been given. It keeps one bit for each, so that millions fit in a small heap. */
public final class Tally {
    /** How long a contender may make no progress before its remaining jobs count as lost. */
    static final int PATIENCE_SECONDS = 15;

    private final AtomicLongArray seen;
    private final CountDownLatch missing;
    private final LongAdder repeats = new LongAdder();

    /** Creates a tally of the jobs numbered from 0 to {@code jobs - 1}. */
    public Tally(int jobs) {
        seen = new AtomicLongArray(jobs / Long.SIZE + 1);
        missing = new CountDownLatch(jobs);
    }

    /** Notes that a job has reached the handler. Any thread may call this. */
    public void count(int number) {
        long bit = 1L << (number % Long.SIZE);
        if ((seen.getAndAccumulate(number / Long.SIZE, bit, (word, mask) -> word | mask) & bit) == 0) {
            missing.countDown();
        } else {
            repeats.increment();
        }
    }

    /** Says whether a job has reached the handler. */
    public boolean has(int number) {
        return (seen.get(number / Long.SIZE) & (1L << (number % Long.SIZE))) != 0;
    }

    /** Returns how many jobs have yet to reach the handler. */
    public long missing() {
        return missing.getCount();
    }

    /** Returns how many times a job has reached the handler again. */
    public long repeats() {
        return repeats.sum();
    }

    /** Waits until no job is missing, or until they stop coming. */
    void await() throws InterruptedException {
        long before;
        do {
            before = missing();
        } while (!missing.await(PATIENCE_SECONDS, SECONDS) && missing() < before);
    }
}
