package dev.holdfast.benchmarks.contender;

import dev.holdfast.benchmarks.measure.Outcome;

/** A job queue that can also add many jobs in one call. */
public interface BulkContender extends QueueContender {
    /** How many jobs go into one bulk call. */
    int BULK_SIZE = 1_000;

    /** Adds jobs {@link #BULK_SIZE} at a time, with this many calls under way at once. */
    Outcome enqueueInBulk(int jobs, int callers) throws InterruptedException;
}
