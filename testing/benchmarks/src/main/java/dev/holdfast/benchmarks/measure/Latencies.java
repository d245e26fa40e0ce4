package dev.holdfast.benchmarks.measure;

import java.util.List;

/**
 * How long after it fell due each timed job of some {@link Arrivals} started.
 *
 * @param errors how many jobs were lost or repeated
 */
public record Latencies(List<Double> millis, long errors) {

    /** Returns a percentile by nearest rank, or NaN if no job started. */
    public double percentile(int percent) {
        int rank = (millis.size() * percent + 99) / 100;
        return millis.stream().sorted().skip(Math.max(0, rank - 1)).findFirst().orElse(Double.NaN);
    }

    /** Returns how many jobs waited for longer than this. */
    public long countAbove(int limitMillis) {
        return millis.stream().filter(each -> each > limitMillis).count();
    }
}
