package dev.holdfast.admin;

import static java.util.Objects.requireNonNull;

import dev.holdfast.internal.util.Limits;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Immutable settings for {@link DeadLetters#retryAll(SweepOptions)} and {@link DeadLetters#purgeAll(SweepOptions)}. */
public final class SweepOptions {
    private static final SweepOptions DEFAULTS = new SweepOptions(null, null, OptionalInt.empty(), done -> {});

    private final @Nullable Snapshot snapshot;
    private final @Nullable Predicate<? super DeadLetter> filter;
    private final OptionalInt rate;
    private final LongConsumer progress;

    private SweepOptions(
            @Nullable Snapshot snapshot,
            @Nullable Predicate<? super DeadLetter> filter,
            OptionalInt rate,
            LongConsumer progress) {
        this.snapshot = snapshot;
        this.filter = filter;
        this.rate = rate;
        this.progress = progress;
    }

    /** Returns options that take every dead letter, as fast as Redis allows. */
    public static SweepOptions defaults() {
        return DEFAULTS;
    }

    /**
     * Takes only the dead letters of a {@linkplain DeadLetters#snapshot() snapshot}. A job that has died since stays,
     * also if it was in the snapshot and has been retried. Without this, the sweep takes a snapshot as it starts.
     */
    public SweepOptions within(Snapshot snapshot) {
        return new SweepOptions(requireNonNull(snapshot, "snapshot"), filter, rate, progress);
    }

    /** Returns the snapshot, if one is set. */
    public Optional<Snapshot> within() {
        return Optional.ofNullable(snapshot);
    }

    /** Takes only the dead letters that pass a test, such as having one {@linkplain DeadLetter#cause() cause}. */
    public SweepOptions filter(Predicate<? super DeadLetter> filter) {
        return new SweepOptions(snapshot, requireNonNull(filter, "filter"), rate, progress);
    }

    /** Returns the filter, if one is set. */
    public Optional<Predicate<? super DeadLetter>> filter() {
        return Optional.ofNullable(filter);
    }

    /** Takes at most this many a second, so that a service which has just come back is not flooded. */
    public SweepOptions rate(int perSecond) {
        return new SweepOptions(snapshot, filter, OptionalInt.of(Limits.positive("rate", perSecond)), progress);
    }

    /** Returns the most to take in a second, if there is a limit. */
    public OptionalInt rate() {
        return rate;
    }

    /**
     * Tells {@code progress} the running total after each step, also after one in which nothing passed the filter. If
     * it throws, the sweep ends there with that exception.
     */
    public SweepOptions progress(LongConsumer progress) {
        return new SweepOptions(snapshot, filter, rate, requireNonNull(progress, "progress"));
    }

    /** Returns what is told the running total. */
    public LongConsumer progress() {
        return progress;
    }
}
