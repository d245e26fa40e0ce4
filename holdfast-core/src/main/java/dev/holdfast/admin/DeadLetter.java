package dev.holdfast.admin;

import dev.holdfast.internal.util.Fingerprints;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/** A job that failed for good. It holds the raw bytes, since the payload may be what was wrong. */
public final class DeadLetter {
    private final String id;
    private final byte[] payload;
    private final Origin origin;
    private final Failures failures;

    /** Creates a dead letter. */
    public DeadLetter(String id, byte[] payload, Origin origin, Failures failures) {
        this.id = id;
        this.payload = payload.clone();
        this.origin = origin;
        this.failures = failures;
    }

    /** Returns the job's id, or for a group the id of the original entry. */
    public String id() {
        return id;
    }

    /** Returns the bytes that the codec was given to decode. */
    public byte[] payload() {
        return payload.clone();
    }

    /** Returns the plain key or the stream that the job came from, or else the name of its queue. */
    public String source() {
        return origin.source;
    }

    /** Returns the exact score of a job that came from a plain sorted set. */
    public OptionalDouble score() {
        return origin.score;
    }

    /** Returns the job's headers. */
    public Map<String, String> headers() {
        return origin.headers;
    }

    /** Returns how many attempts failed. */
    public int attempts() {
        return failures.attempts;
    }

    /** Returns how many times the job's owner died or lost its lease. */
    public int crashes() {
        return failures.crashes;
    }

    /** Returns Redis' delivery count of a stream entry. */
    public OptionalLong deliveries() {
        return failures.deliveries;
    }

    /** Returns the first 8 KiB of the last cause: its class and message, and then its stack trace. */
    public String error() {
        return failures.error;
    }

    /**
     * Returns what this failure shares with others of its kind: up to 200 characters of the error's first line, with a
     * star for each number, id and e-mail address. The rules may be refined from one version to the next.
     */
    public String cause() {
        return Fingerprints.of(failures.error);
    }

    /** Returns when the job first failed. */
    public Instant firstFailedAt() {
        return failures.first;
    }

    /** Returns when the job last failed. */
    public Instant lastFailedAt() {
        return failures.last;
    }

    @Override
    public String toString() {
        return id + ": " + error().lines().findFirst().orElse("");
    }

    /** Where a job came from; a part of {@link DeadLetter}'s constructor. */
    public static final class Origin {
        private final String source;
        private final OptionalDouble score;
        private final Map<String, String> headers;

        /** Creates an origin. */
        public Origin(String source, OptionalDouble score, Map<String, String> headers) {
            this.source = source;
            this.score = score;
            this.headers = Collections.unmodifiableMap(new LinkedHashMap<>(headers));
        }
    }

    /** How a job failed; a part of {@link DeadLetter}'s constructor. */
    public static final class Failures {
        private final int attempts;
        private final int crashes;
        private final OptionalLong deliveries;
        private final String error;
        private final Instant first;
        private final Instant last;

        /** Creates a history of failures. */
        public Failures(int attempts, int crashes, OptionalLong deliveries, String error, Instant first, Instant last) {
            this.attempts = attempts;
            this.crashes = crashes;
            this.deliveries = deliveries;
            this.error = error;
            this.first = first;
            this.last = last;
        }
    }
}
