package dev.holdfast.internal.topic;

import static java.util.Objects.requireNonNull;

import dev.holdfast.admin.DeadLetter;
import dev.holdfast.admin.Snapshot;
import dev.holdfast.internal.redis.Reply;
import dev.holdfast.internal.store.StoredDeadLetters;
import dev.holdfast.internal.store.StoredLetter;
import dev.holdfast.internal.util.Json;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/** The dead letters of a group. */
final class Quarantine extends StoredDeadLetters {
    /** How many fields {@code quarantine.lua} puts before the original's. */
    private static final int FAILURE_FIELDS = 8;

    private final GroupScripts scripts;

    Quarantine(GroupScripts scripts) {
        this.scripts = scripts;
    }

    @Override
    protected Reply read(Json args) {
        return scripts.read("dead_read", args);
    }

    @Override
    protected Reply change(String script, Json args) {
        return scripts.callNumbered(script, args);
    }

    @Override
    protected String positionIn(Snapshot snapshot) {
        String position = super.positionIn(snapshot);
        // A queue's position would pass for the id of an entry far in the future.
        if (!position.contains("-")) {
            throw new IllegalArgumentException("The snapshot is of a queue. Take one of this group.");
        }
        return position;
    }

    @Override
    protected DeadLetter parse(Reply letter) {
        Reply fields = letter.array();
        Map<String, String> failure = new HashMap<>();
        for (int i = 0; i < FAILURE_FIELDS; i++) {
            failure.put(fields.text(), fields.text());
        }
        EntryFields entry = EntryFields.readCopy(fields);
        return new StoredLetter(
                text(failure, "id"),
                entry.payloadForDisplay(),
                new StoredLetter.Origin(scripts.topic().stream(), OptionalDouble.empty(), entry.headers()),
                new StoredLetter.Failures(
                        (int) number(failure, "attempts"),
                        (int) number(failure, "crashes"),
                        OptionalLong.of(number(failure, "deliveries")),
                        text(failure, "error"),
                        Instant.ofEpochMilli(number(failure, "firstFailedAt")),
                        Instant.ofEpochMilli(number(failure, "lastFailedAt"))));
    }

    private static String text(Map<String, String> failure, String name) {
        return requireNonNull(failure.get("holdfast:" + name), name);
    }

    private static long number(Map<String, String> failure, String name) {
        return Long.parseLong(text(failure, name));
    }
}
