package dev.holdfast.cli.bench;

import dev.holdfast.cli.format.Numbers;
import org.HdrHistogram.ConcurrentHistogram;
import org.HdrHistogram.Histogram;

/** Measured times, to three digits. It is safe for concurrent use. */
final class Latencies {
    private final Histogram nanos = new ConcurrentHistogram(3);

    void record(long elapsedNanos) {
        nanos.recordValue(elapsedNanos);
    }

    long samples() {
        return nanos.getTotalCount();
    }

    String millisAt(double percentile) {
        return Numbers.decimal(nanos.getValueAtPercentile(percentile) / 1e6, 2);
    }
}
