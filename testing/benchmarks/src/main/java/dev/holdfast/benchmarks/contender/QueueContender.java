package dev.holdfast.benchmarks.contender;

import dev.holdfast.benchmarks.measure.Arrivals;
import dev.holdfast.benchmarks.measure.Candidate;
import dev.holdfast.benchmarks.measure.Latencies;
import dev.holdfast.benchmarks.measure.Outcome;
import dev.holdfast.benchmarks.measure.TunedSetting;

/** A job queue under test. Each call opens and closes its own connections, so Redis can be emptied between calls. */
public interface QueueContender {
    /** Holdfast's default concurrency, which a peer is given wherever the best is not looked for. */
    int DEFAULT_CONCURRENCY = 16;

    /** That concurrency, with no other to try. */
    TunedSetting DEFAULT_SLOTS = TunedSetting.of("concurrency", DEFAULT_CONCURRENCY);

    /** How many callers add single jobs at once. */
    int SINGLE_CALLERS = 64;

    /** How many lone jobs arrive a second. */
    int LONE_PER_SECOND = 500;

    /** Returns the name for the report. */
    String name();

    /** Returns the concurrencies among which this queue drains fastest. */
    TunedSetting concurrency();

    /** Adds a backlog. */
    void fill(int jobs) throws InterruptedException;

    /** Runs a backlog through one worker. */
    Outcome drain(int jobs, int concurrency) throws InterruptedException;

    /** Adds jobs one at a time, from callers that each wait for the reply. */
    Outcome enqueueSingly(int jobs, int callers) throws InterruptedException;

    /** Sends jobs to an idle worker. */
    Latencies deliver(Arrivals arrivals) throws InterruptedException;

    /** Enters a race to drain a backlog. */
    default Candidate draining() {
        return draining(concurrency());
    }

    /** Enters a race to drain a backlog, at the best of these concurrencies. */
    default Candidate draining(TunedSetting concurrency) {
        return new Candidate(name(), concurrency, this::fill, this::drain);
    }
}
