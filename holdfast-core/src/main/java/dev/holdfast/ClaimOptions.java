package dev.holdfast;

import static java.util.Objects.requireNonNull;

import dev.holdfast.internal.util.Limits;
import java.time.Duration;

/** Immutable settings for {@link JobQueue#claim(int, Duration, ClaimOptions)}. */
public final class ClaimOptions {
    private static final ClaimOptions DEFAULTS = new ClaimOptions(Limits.DEFAULT_LEASE, RetryPolicy.defaults());

    private final Duration lease;
    private final RetryPolicy retry;

    private ClaimOptions(Duration lease, RetryPolicy retry) {
        this.lease = lease;
        this.retry = retry;
    }

    /** Returns a lease of 10 seconds and {@link RetryPolicy#defaults()}. */
    public static ClaimOptions defaults() {
        return DEFAULTS;
    }

    /** Sets how long the caller has to settle or extend each job. */
    public ClaimOptions lease(Duration lease) {
        return new ClaimOptions(Limits.lease(lease), retry);
    }

    /** Returns the lease. */
    public Duration lease() {
        return lease;
    }

    /** Sets the policy that {@link Claim#fail} follows. */
    public ClaimOptions retry(RetryPolicy retry) {
        return new ClaimOptions(lease, requireNonNull(retry, "retry"));
    }

    /** Returns the retry policy. */
    public RetryPolicy retry() {
        return retry;
    }
}
