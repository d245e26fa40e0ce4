package dev.holdfast;

import dev.holdfast.internal.util.Backoff;
import dev.holdfast.internal.util.Durations;
import dev.holdfast.internal.util.Limits;
import java.time.Duration;

/** An immutable rule for how often a failed job is tried, and how long it waits in between. */
public final class RetryPolicy {
    private static final int DEFAULT_ATTEMPTS = 10;
    private static final RetryPolicy DEFAULTS = exponential(Duration.ofSeconds(1), Duration.ofHours(1));

    private final Duration first;
    private final Duration cap;
    private final int maxAttempts;
    private final double jitter;

    private RetryPolicy(Duration first, Duration cap, int maxAttempts, double jitter) {
        this.first = first;
        this.cap = cap;
        this.maxAttempts = maxAttempts;
        this.jitter = jitter;
    }

    /** Returns 10 attempts, with waits that double from 1 second up to 1 hour, and a jitter of 0.2. */
    public static RetryPolicy defaults() {
        return DEFAULTS;
    }

    /** Returns 10 attempts, with waits that double from {@code first} up to {@code cap}, and a jitter of 0.2. */
    public static RetryPolicy exponential(Duration first, Duration cap) {
        Limits.notNegative("the first backoff", first);
        Limits.notNegative("the backoff's cap", cap);
        if (cap.compareTo(first) < 0) {
            throw new IllegalArgumentException("The backoff's cap (%s) is below the first backoff (%s). Raise the cap."
                    .formatted(Durations.text(cap), Durations.text(first)));
        }
        return new RetryPolicy(first, cap, DEFAULT_ATTEMPTS, Backoff.DEFAULT_JITTER);
    }

    /** Returns 10 attempts, with the same wait before each retry and no jitter. */
    public static RetryPolicy fixed(Duration backoff) {
        Limits.notNegative("backoff", backoff);
        return new RetryPolicy(backoff, backoff, DEFAULT_ATTEMPTS, 0);
    }

    /** Sets how many times a job may fail before it goes to the dead letters. With 1 it is never retried. */
    public RetryPolicy maxAttempts(int maxAttempts) {
        return new RetryPolicy(first, cap, Limits.positive("maxAttempts", maxAttempts), jitter);
    }

    /** Returns how many times a job may fail. */
    public int maxAttempts() {
        return maxAttempts;
    }

    /**
     * Shortens each wait by a random share, so that jobs which failed together do not come back together.
     *
     * @param jitter the largest share, from 0 to 1
     */
    public RetryPolicy jitter(double jitter) {
        if (!(jitter >= 0 && jitter <= 1)) {
            throw new IllegalArgumentException("jitter must be from 0 to 1, but is " + jitter + ".");
        }
        return new RetryPolicy(first, cap, maxAttempts, jitter);
    }

    /** Returns a wait to follow the failure of the given attempt, counted from 1. It is never above the cap. */
    public Duration backoffAfter(int attempt) {
        return Backoff.delay(first, cap, Limits.positive("attempt", attempt) - 1, jitter);
    }

    @Override
    public String toString() {
        return "%d attempts, backoff from %s to %s, jitter %s"
                .formatted(maxAttempts, Durations.text(first), Durations.text(cap), jitter);
    }
}
