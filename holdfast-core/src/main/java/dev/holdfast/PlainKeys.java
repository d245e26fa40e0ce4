package dev.holdfast;

import static java.util.Objects.requireNonNull;

import dev.holdfast.internal.util.Durations;
import dev.holdfast.internal.util.Limits;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keys that other programs fill, as the intake of a queue. An item becomes a job in the same atomic step that takes it
 * from its key, and the key's bytes are its payload. The keys are used as given, outside the namespace.
 */
public sealed interface PlainKeys {

    /** Returns a list that is served first in, first out for producers that {@code LPUSH}. */
    static PlainList list(String key) {
        return new PlainList(Limits.redisKey(key), End.RIGHT, null, null);
    }

    /** Returns sorted sets that are served lowest score first, taking the best score across all of them. */
    static SortedSets sortedSets(String... keys) {
        List<String> distinct = Stream.of(keys).map(Limits::redisKey).distinct().toList();
        return new SortedSets(Limits.plainKeys(distinct), false, Pick.BEST, null);
    }

    /** Returns the keys that items are taken from. */
    List<String> keys();

    /** An end of a list. */
    enum End {
        /** The head, where {@code LPUSH} adds. */
        LEFT,
        /** The tail, where {@code RPUSH} adds. */
        RIGHT
    }

    /** Which of several sorted sets the next member comes from. */
    enum Pick {
        /** The first key that has one, as {@code ZMPOP} does. Later keys wait until earlier ones are empty. */
        FIRST,
        /** Each key in turn. */
        ROTATE,
        /** The key with the best score; of equal scores, the earlier key. */
        BEST
    }

    /** An immutable description of a plain list. */
    final class PlainList implements PlainKeys {
        private final String key;
        private final End popFrom;
        private final @Nullable String processingList;
        private final @Nullable Duration adoptAfter;

        private PlainList(String key, End popFrom, @Nullable String processingList, @Nullable Duration adoptAfter) {
            this.key = key;
            this.popFrom = popFrom;
            this.processingList = processingList;
            this.adoptAfter = adoptAfter;
        }

        @Override
        public List<String> keys() {
            return List.of(key);
        }

        /** Sets the end that items are taken from. */
        public PlainList popFrom(End end) {
            return new PlainList(key, requireNonNull(end, "end"), processingList, adoptAfter);
        }

        /** Returns the end that items are taken from; {@link End#RIGHT} unless set. */
        public End popFrom() {
            return popFrom;
        }

        /** Keeps each item in this list exactly while it runs, for monitors that watch it. */
        public PlainList processingList(String processingList) {
            if (key.equals(Limits.redisKey(processingList))) {
                throw new IllegalArgumentException(
                        "The processing list must be another key than the source list, '" + key + "'.");
            }
            return new PlainList(key, popFrom, processingList, adoptAfter);
        }

        /** Returns the processing list, if set. */
        public Optional<String> processingList() {
            return Optional.ofNullable(processingList);
        }

        /**
         * Makes jobs of the items that other consumers have left in the processing list for this long. Stop any other
         * reaper of that list first.
         */
        public PlainList adoptAfter(Duration time) {
            return new PlainList(key, popFrom, processingList, Limits.notNegative("adoptAfter", time));
        }

        /** Returns the time after which left items are adopted, if set. */
        public Optional<Duration> adoptAfter() {
            return Optional.ofNullable(adoptAfter);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof PlainList that
                    && key.equals(that.key)
                    && popFrom == that.popFrom
                    && Objects.equals(processingList, that.processingList)
                    && Objects.equals(adoptAfter, that.adoptAfter);
        }

        @Override
        public int hashCode() {
            return Objects.hash(key, popFrom, processingList, adoptAfter);
        }

        @Override
        public String toString() {
            return "list " + key + " (pop from " + popFrom
                    + (processingList == null ? "" : ", processing list " + processingList)
                    + (adoptAfter == null ? "" : ", adopt after " + Durations.text(adoptAfter))
                    + ")";
        }
    }

    /** An immutable description of one or more plain sorted sets. */
    final class SortedSets implements PlainKeys {
        private final List<String> keys;
        private final boolean highestFirst;
        private final Pick pick;
        private final @Nullable TimeUnit dueAt;

        private SortedSets(List<String> keys, boolean highestFirst, Pick pick, @Nullable TimeUnit dueAt) {
            if (highestFirst && dueAt != null) {
                throw new IllegalArgumentException(
                        "highestFirst cannot be combined with dueAt, which takes the earliest first. Drop one.");
            }
            this.keys = keys;
            this.highestFirst = highestFirst;
            this.pick = pick;
            this.dueAt = dueAt;
        }

        @Override
        public List<String> keys() {
            return keys;
        }

        /** Takes the highest score first. */
        public SortedSets highestFirst() {
            return highestFirst(true);
        }

        /** Sets whether the highest score is taken first. */
        public SortedSets highestFirst(boolean highestFirst) {
            return new SortedSets(keys, highestFirst, pick, dueAt);
        }

        /** Returns whether the highest score is taken first. */
        public boolean isHighestFirst() {
            return highestFirst;
        }

        /** Sets which key the next member comes from. */
        public SortedSets pick(Pick pick) {
            return new SortedSets(keys, highestFirst, requireNonNull(pick, "pick"), dueAt);
        }

        /** Returns which key the next member comes from; {@link Pick#BEST} unless set. */
        public Pick pick() {
            return pick;
        }

        /** Reads scores as times since 1970 in {@code unit}, and takes a member only once it is due. */
        public SortedSets dueAt(TimeUnit unit) {
            return new SortedSets(keys, highestFirst, pick, requireNonNull(unit, "unit"));
        }

        /** Returns the unit of the scores, if they are due times. */
        public Optional<TimeUnit> dueAt() {
            return Optional.ofNullable(dueAt);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof SortedSets that
                    && keys.equals(that.keys)
                    && highestFirst == that.highestFirst
                    && pick == that.pick
                    && dueAt == that.dueAt;
        }

        @Override
        public int hashCode() {
            return Objects.hash(keys, highestFirst, pick, dueAt);
        }

        @Override
        public String toString() {
            return "sorted sets " + String.join(", ", keys) + " (" + (highestFirst ? "highest" : "lowest")
                    + " first, pick " + pick + (dueAt == null ? "" : ", due in " + dueAt) + ")";
        }
    }
}
