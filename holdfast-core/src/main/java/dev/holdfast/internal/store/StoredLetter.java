package dev.holdfast.internal.store;

import dev.holdfast.admin.DeadLetter;
import dev.holdfast.internal.util.Fingerprints;
import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/** A dead letter as a queue or a group has stored it. */
public final class StoredLetter implements DeadLetter {
    /** Where a job came from. */
    public record Origin(String source, OptionalDouble score, Map<String, String> headers) {}

    /** How a job failed. */
    public record Failures(
            int attempts, int crashes, OptionalLong deliveries, String error, Instant first, Instant last) {}

    private final String id;
    private final byte[] payload;
    private final Origin origin;
    private final Failures failures;

    public StoredLetter(String id, byte[] payload, Origin origin, Failures failures) {
        this.id = id;
        this.payload = payload.clone();
        this.origin = origin;
        this.failures = failures;
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public byte[] payload() {
        return payload.clone();
    }

    @Override
    public String source() {
        return origin.source();
    }

    @Override
    public OptionalDouble score() {
        return origin.score();
    }

    @Override
    public Map<String, String> headers() {
        return Collections.unmodifiableMap(origin.headers());
    }

    @Override
    public int attempts() {
        return failures.attempts();
    }

    @Override
    public int crashes() {
        return failures.crashes();
    }

    @Override
    public OptionalLong deliveries() {
        return failures.deliveries();
    }

    @Override
    public String error() {
        return failures.error();
    }

    @Override
    public String cause() {
        return Fingerprints.of(failures.error());
    }

    @Override
    public Instant firstFailedAt() {
        return failures.first();
    }

    @Override
    public Instant lastFailedAt() {
        return failures.last();
    }

    @Override
    public String toString() {
        return id + ": " + error().lines().findFirst().orElse("");
    }
}
