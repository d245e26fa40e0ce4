package dev.holdfast;

import static java.util.Objects.requireNonNull;

import dev.holdfast.internal.util.Limits;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Immutable settings for one handler. A job's setting beats its handler's, which beats its worker's. */
public final class HandlerOptions {
    private static final HandlerOptions DEFAULTS = new HandlerOptions(null, null, null, null);

    private final @Nullable RetryPolicy retry;
    private final @Nullable Duration timeout;
    private final @Nullable Integer concurrency;
    private final @Nullable Integer weight;

    private HandlerOptions(
            @Nullable RetryPolicy retry,
            @Nullable Duration timeout,
            @Nullable Integer concurrency,
            @Nullable Integer weight) {
        this.retry = retry;
        this.timeout = timeout;
        this.concurrency = concurrency;
        this.weight = weight;
    }

    /** Returns options that leave everything to the worker. */
    public static HandlerOptions defaults() {
        return DEFAULTS;
    }

    /** Sets the retry policy. */
    public HandlerOptions retry(RetryPolicy retry) {
        return new HandlerOptions(requireNonNull(retry, "retry"), timeout, concurrency, weight);
    }

    /** Returns the retry policy, if set. */
    public Optional<RetryPolicy> retry() {
        return Optional.ofNullable(retry);
    }

    /** Sets how long a run may take. Then the job fails, its thread is interrupted, and a late result is ignored. */
    public HandlerOptions timeout(Duration timeout) {
        return new HandlerOptions(retry, Limits.positive("timeout", timeout), concurrency, weight);
    }

    /** Returns the timeout, if set. */
    public Optional<Duration> timeout() {
        return Optional.ofNullable(timeout);
    }

    /**
     * Sets how many jobs or batches this handler may run at once. Above the worker's default of 16, it gets slots of its
     * own. Above a concurrency that was set for the worker, the worker does not start.
     */
    public HandlerOptions concurrency(int concurrency) {
        return new HandlerOptions(retry, timeout, Limits.positive("concurrency", concurrency), weight);
    }

    /** Returns the concurrency, if set. */
    public OptionalInt concurrency() {
        return concurrency == null ? OptionalInt.empty() : OptionalInt.of(concurrency);
    }

    /**
     * Sets this handler's share of the worker. While several sources have a backlog, each has slots in proportion to
     * its weight, which is 1 unless set. What one source does not use goes to the others.
     */
    public HandlerOptions weight(int weight) {
        return new HandlerOptions(retry, timeout, concurrency, Limits.positive("weight", weight));
    }

    /** Returns the weight, if set. */
    public OptionalInt weight() {
        return weight == null ? OptionalInt.empty() : OptionalInt.of(weight);
    }
}
