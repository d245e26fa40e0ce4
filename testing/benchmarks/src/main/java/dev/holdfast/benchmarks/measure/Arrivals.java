package dev.holdfast.benchmarks.measure;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;

/**
 * Jobs that arrive at a fixed rate, whether or not the earlier ones have run.
 *
 * @param leadIn how many of the first jobs are counted but not timed, because they meet new connections
 * @param delaysMillis the delay of each job, lead-in included; 0 for none
 */
public record Arrivals(int perSecond, int leadIn, List<Integer> delaysMillis) {

    /** Returns arrivals that are timed for this long, after a lead-in of a tenth of that. */
    public static Arrivals of(int perSecond, Duration length, IntSupplier delayMillis) {
        int timed = jobsIn(length, perSecond);
        int leadIn = timed / 10;
        return new Arrivals(
                perSecond,
                leadIn,
                IntStream.generate(delayMillis).limit(leadIn + timed).boxed().toList());
    }

    /** Returns arrivals with no delays and no lead-in, so that every job is timed. */
    public static Arrivals allTimed(int perSecond, Duration length) {
        return new Arrivals(perSecond, 0, Collections.nCopies(jobsIn(length, perSecond), 0));
    }

    private static int jobsIn(Duration length, int perSecond) {
        return (int) Math.max(1, perSecond * length.toMillis() / 1_000);
    }

    /** Returns the number of jobs, lead-in included. */
    public int jobs() {
        return delaysMillis.size();
    }
}
