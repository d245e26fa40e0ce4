package dev.holdfast.dashboard.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.List;
import java.util.UUID;

/**
 * The dead letters of one cause, among those that were examined and match the search.
 *
 * @param key names the cause in a URL, where its text would get into access logs
 * @param text made from the redacted error, and so is the key
 */
public record Cause(String key, String text, int count, Instant lastFailedAt) {

    /** Takes the rows newest first. */
    static Cause of(String text, List<JobRow> rows) {
        return new Cause(keyOf(text), text, rows.size(), rows.get(0).time());
    }

    static String keyOf(String cause) {
        return UUID.nameUUIDFromBytes(cause.getBytes(UTF_8)).toString().replace("-", "");
    }
}
