package dev.holdfast.internal.feed;

import dev.holdfast.admin.DeadLetter;
import dev.holdfast.internal.util.Json;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What the scripts have noted about a job. See {@code common/notes.lua}. */
public final class Note {
    private static final Note BLANK = new Note(new Json());

    private final Json fields;

    private Note(Json fields) {
        this.fields = fields;
    }

    public static Note parse(byte @Nullable [] stored) {
        return stored == null ? BLANK : new Note(Json.parse(stored));
    }

    public int priority() {
        return (int) fields.number("priority", 0);
    }

    /** Returns how many attempts have failed. */
    public int attempts() {
        return (int) fields.number("attempts", 0);
    }

    public Optional<Instant> due() {
        return time("due");
    }

    /** Returns since when every worker has put the job off as a kind that it does not know. */
    public Optional<Instant> unknownSince() {
        return time("unknownSince");
    }

    /** Returns the id of the stream entry that a requeued copy stands for. */
    public Optional<String> originalId() {
        return Optional.ofNullable(fields.text("id"));
    }

    public DeadLetter.Failures failures(OptionalLong deliveries, String error) {
        return new DeadLetter.Failures(
                attempts(),
                (int) fields.number("crashes", 0),
                deliveries,
                error,
                time("firstFailedAt").orElse(Instant.EPOCH),
                time("lastFailedAt").orElse(Instant.EPOCH));
    }

    private Optional<Instant> time(String name) {
        return fields.has(name) ? Optional.of(Instant.ofEpochMilli(fields.number(name, 0))) : Optional.empty();
    }
}
