package dev.holdfast.dashboard.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfast.admin.CauseGroup;
import java.time.Instant;
import java.util.UUID;

/**
 * The dead letters of one cause, among those examined.
 *
 * @param key names the cause in a URL, where its text would get past the redactor and into access logs
 */
public record Cause(String key, String text, int count, Instant lastFailedAt) {

    public static Cause of(CauseGroup group, Redacted redacted) {
        return new Cause(
                keyOf(group.cause()),
                redacted.error(group.cause()),
                group.letters().size(),
                group.letters().get(0).lastFailedAt());
    }

    public static String keyOf(String cause) {
        return UUID.nameUUIDFromBytes(cause.getBytes(UTF_8)).toString().replace("-", "");
    }
}
