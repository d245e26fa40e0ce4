package dev.holdfast.benchmarks.contender;

import dev.holdfast.benchmarks.measure.Arrivals;
import dev.holdfast.benchmarks.measure.Dial;
import dev.holdfast.benchmarks.measure.Entrant;
import dev.holdfast.benchmarks.measure.Latencies;
import dev.holdfast.benchmarks.measure.Outcome;

/** A job queue under test. Each call opens and closes its own connections, so Redis can be emptied between calls. */
public interface QueueContender {
    /** How many jobs go into one bulk call. */
    int BULK_SIZE = 1_000;

    /** Holdfast's default concurrency, which a peer is given wherever the best is not looked for. */
    int DEFAULT_CONCURRENCY = 16;

    /** Returns the name for the report. */
    String name();

    /** Returns the concurrencies among which this queue drains fastest. */
    Dial concurrency();

    /**
     * Adds a backlog.
     *
     * @param priorities how many priorities the jobs take in turn, from 1 upwards; 0 for none
     */
    void fill(int jobs, int priorities);

    /** Runs a backlog through one worker. */
    Outcome drain(int jobs, int concurrency) throws InterruptedException;

    /** Adds jobs {@link #BULK_SIZE} at a time, with this many calls under way at once. */
    Outcome enqueueInBulk(int jobs, int callers) throws InterruptedException;

    /** Adds jobs one at a time, from callers that each wait for the reply. */
    Outcome enqueueSingly(int jobs, int callers) throws InterruptedException;

    /** Sends jobs to an idle worker. */
    Latencies deliver(Arrivals arrivals) throws InterruptedException;

    /** Enters a race to drain a backlog with this many priorities. */
    default Entrant draining(int priorities) {
        return new Entrant(name(), concurrency(), jobs -> fill(jobs, priorities), this::drain);
    }
}
