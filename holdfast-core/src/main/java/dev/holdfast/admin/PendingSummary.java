package dev.holdfast.admin;

import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The totals of a group's pending list. */
public final class PendingSummary {
    private final @Nullable String lowestId;
    private final @Nullable String highestId;
    private final Map<String, Long> byConsumer;

    /** Creates a summary. */
    public PendingSummary(@Nullable String lowestId, @Nullable String highestId, Map<String, Long> byConsumer) {
        this.lowestId = lowestId;
        this.highestId = highestId;
        this.byConsumer = Collections.unmodifiableMap(new TreeMap<>(byConsumer));
    }

    /** Returns how many entries are pending. */
    public long total() {
        return byConsumer.values().stream().mapToLong(Long::longValue).sum();
    }

    /** Returns the lowest pending id, if any is pending. */
    public Optional<String> lowestId() {
        return Optional.ofNullable(lowestId);
    }

    /** Returns the highest pending id, if any is pending. */
    public Optional<String> highestId() {
        return Optional.ofNullable(highestId);
    }

    /** Returns the count of each consumer that has pending entries, sorted by name. */
    public Map<String, Long> byConsumer() {
        return byConsumer;
    }

    @Override
    public String toString() {
        return total() + " pending " + byConsumer;
    }
}
