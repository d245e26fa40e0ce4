package dev.holdfast.internal.util;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** Waits that double from a first to a longest, each shortened at random so that clients do not move in step. */
public final class Backoff {
    private final long firstNanos;
    private final long longestNanos;
    private long nextNanos;

    public Backoff(Duration first, Duration longest) {
        this.firstNanos = first.toNanos();
        this.longestNanos = longest.toNanos();
        this.nextNanos = firstNanos;
    }

    public Duration next() {
        long wait = nextNanos;
        nextNanos = Math.min(2 * wait, longestNanos);
        return Duration.ofNanos(wait - ThreadLocalRandom.current().nextLong(wait / 5 + 1));
    }

    public void reset() {
        nextNanos = firstNanos;
    }
}
