package dev.holdfast;

import static java.util.Objects.requireNonNull;

import dev.holdfast.internal.util.Durations;
import dev.holdfast.internal.util.Limits;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Immutable options of a queue. They live in Redis, so that every process follows the same ones. Only the options that
 * are {@linkplain #isSet set} are written, so removing a setter from the code leaves its last value in force.
 */
public final class QueueOptions {

    /** Names an option. More will be added. */
    public enum Name {
        /** See {@link QueueOptions#highestFirst()}. */
        HIGHEST_FIRST,
        /** See {@link QueueOptions#aging(Duration)}. */
        AGING,
        /** See {@link QueueOptions#from(PlainKeys)}. */
        FROM,
        /** See {@link QueueOptions#partitions(int)}. */
        PARTITIONS
    }

    private static final QueueOptions DEFAULTS = new QueueOptions(Map.of());

    private final Map<Name, Optional<?>> values;

    private QueueOptions(Map<Name, Optional<?>> values) {
        this.values = values;
    }

    /** Returns options with nothing set. */
    public static QueueOptions defaults() {
        return DEFAULTS;
    }

    /** Makes higher priorities run first. */
    public QueueOptions highestFirst() {
        return highestFirst(true);
    }

    /** Sets whether higher priorities run first. */
    public QueueOptions highestFirst(boolean highestFirst) {
        return with(Name.HIGHEST_FIRST, highestFirst);
    }

    /** Returns whether higher priorities run first. */
    public boolean isHighestFirst() {
        return get(Name.HIGHEST_FIRST, Boolean.class).orElse(false);
    }

    /** Makes a ready job gain one step of priority for each {@code step} it waits, so that none is starved. */
    public QueueOptions aging(Duration step) {
        return with(Name.AGING, Limits.positive("aging", step));
    }

    /** Returns the aging step, if aging is on. */
    public Optional<Duration> aging() {
        return get(Name.AGING, Duration.class);
    }

    /** Turns aging off. */
    public QueueOptions withoutAging() {
        return with(Name.AGING, null);
    }

    /**
     * Feeds the queue from keys that other programs fill, in place of any earlier ones. Jobs already taken from a key
     * that is dropped still run. It cannot be combined with aging, which cannot reach into those keys.
     */
    public QueueOptions from(PlainKeys keys) {
        return with(Name.FROM, requireNonNull(keys, "keys"));
    }

    /** Returns the plain keys, if there are any. */
    public Optional<PlainKeys> from() {
        return get(Name.FROM, PlainKeys.class);
    }

    /** Drops all plain keys. */
    public QueueOptions withoutPlainKeys() {
        return with(Name.FROM, null);
    }

    /**
     * Spreads the queue over this many hash slots, up to 1,024, placed evenly on the primaries of a cluster. Order and
     * priority then hold within each partition, and only roughly across them.
     *
     * <p>The number can be changed on a live queue. Jobs with a unique key keep going to the partitions that the queue
     * had when its first such job came. Partitions above a lower number get no other new jobs, and are still served.
     */
    public QueueOptions partitions(int partitions) {
        return with(Name.PARTITIONS, Limits.partitions(partitions));
    }

    /** Returns over how many partitions new jobs are spread; 1 unless set. */
    public int partitions() {
        return get(Name.PARTITIONS, Integer.class).orElse(1);
    }

    /** Returns whether an option has been set, be it to off. */
    public boolean isSet(Name option) {
        return values.containsKey(option);
    }

    private <V> Optional<V> get(Name name, Class<V> type) {
        return values.getOrDefault(name, Optional.empty()).map(type::cast);
    }

    private QueueOptions with(Name name, @Nullable Object value) {
        Map<Name, Optional<?>> copy = new EnumMap<>(Name.class);
        copy.putAll(values);
        copy.put(name, Optional.ofNullable(value));
        return new QueueOptions(copy);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof QueueOptions that && values.equals(that.values);
    }

    @Override
    public int hashCode() {
        return values.hashCode();
    }

    @Override
    public String toString() {
        return "highestFirst=%s, aging=%s, from=%s, partitions=%d"
                .formatted(
                        isHighestFirst(),
                        aging().map(Durations::text).orElse("off"),
                        from().map(PlainKeys::toString).orElse("none"),
                        partitions());
    }
}
