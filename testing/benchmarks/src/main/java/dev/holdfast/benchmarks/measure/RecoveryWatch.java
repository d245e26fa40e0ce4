package dev.holdfast.benchmarks.measure;

import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;

/** Notes when each abandoned entry is recovered, to show that recovery was at work while latency was sampled. */
public final class RecoveryWatch {
    private final Tally tally;
    private final AtomicLongArray recoveredAt;

    /**
     * What recovery did in a span of time.
     *
     * @param longestPauseMillis the longest part of the span in which it recovered nothing
     */
    public record Progress(double perSecond, double longestPauseMillis) {}

    public RecoveryWatch(int abandoned) {
        tally = new Tally(abandoned);
        recoveredAt = new AtomicLongArray(abandoned);
    }

    /** Notes that an abandoned entry has reached the handler. Any thread may call this. */
    public void count(int number) {
        recoveredAt.set(number, System.nanoTime());
        tally.count(number);
    }

    /** Returns the progress between two readings of {@link System#nanoTime()}. */
    public Progress between(long from, long until) {
        long span = until - from;
        long[] offsets = IntStream.range(0, recoveredAt.length())
                .mapToLong(recoveredAt::get)
                .filter(time -> time != 0)
                .map(time -> time - from)
                .filter(offset -> offset >= 0 && offset <= span)
                .sorted()
                .toArray();
        long previous = 0;
        long longestPause = 0;
        for (long offset : offsets) {
            longestPause = Math.max(longestPause, offset - previous);
            previous = offset;
        }
        return new Progress(offsets.length * 1e9 / span, Math.max(longestPause, span - previous) / 1e6);
    }

    /** Returns how many entries are unaccounted for: each must have run once, or be one of those still pending. */
    public long errors(long stillPending) {
        return Math.abs(tally.missing() - stillPending) + tally.repeats();
    }
}
