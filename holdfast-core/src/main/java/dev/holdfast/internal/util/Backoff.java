package dev.holdfast.internal.util;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** Waits that double from a first to a longest, each shortened at random so that clients do not retry together. */
public final class Backoff {
    public static final double DEFAULT_JITTER = 0.2;

    private final Duration first;
    private final Duration longest;
    private int failures;

    public Backoff(Duration first, Duration longest) {
        this.first = first;
        this.longest = longest;
    }

    /** Returns the wait for a caller that counts failures itself. {@code jitter} is the largest share taken off. */
    public static Duration delay(Duration first, Duration longest, int earlierFailures, double jitter) {
        // A double overflows to infinity, which the longest then replaces.
        double doubled = Math.scalb((double) first.toMillis(), Math.max(earlierFailures, 0));
        double capped = Math.min(doubled, (double) longest.toMillis());
        return Duration.ofMillis(
                Math.round(capped * (1 - jitter * ThreadLocalRandom.current().nextDouble())));
    }

    public Duration next() {
        Duration wait = delay(first, longest, failures, DEFAULT_JITTER);
        failures = Math.min(failures + 1, Long.SIZE);
        return wait;
    }

    public void reset() {
        failures = 0;
    }
}
