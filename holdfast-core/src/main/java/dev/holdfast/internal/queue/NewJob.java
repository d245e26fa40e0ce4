package dev.holdfast.internal.queue;

import dev.holdfast.JobOptions;
import dev.holdfast.internal.feed.Appender;
import dev.holdfast.internal.util.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A job that is encoded and ready to be sent. */
public final class NewJob implements Appender.Item {
    private static final Json NO_OPTIONS = new Json();

    private final byte[] record;
    private final Json options;
    private final Duration waitForRoom;

    public NewJob(byte[] payload, JobOptions options) {
        if (options.uniqueKey().isEmpty()
                && (options.onDuplicate() == JobOptions.OnDuplicate.REPLACE
                        || !options.holdUniqueFor().isZero())) {
            throw new IllegalArgumentException("onDuplicate and holdUniqueFor need a uniqueKey. Set one.");
        }
        this.record = JobRecord.write(payload, options);
        this.options = options.equals(JobOptions.defaults()) ? NO_OPTIONS : forScript(options);
        this.waitForRoom = options.waitForRoom();
    }

    private NewJob(byte[] record, Json options) {
        this.record = record;
        this.options = options;
        this.waitForRoom = Duration.ZERO;
    }

    /** Reads what {@link #parts()} returned. */
    public static NewJob ofParts(List<byte[]> parts) {
        return new NewJob(parts.get(0), parts.size() == 1 ? NO_OPTIONS : Json.parse(parts.get(1)));
    }

    /** Returns the whole job, for keeping outside Redis. */
    public List<byte[]> parts() {
        return options.isEmpty() ? List.of(record) : List.of(record, options.toBytes());
    }

    private static Json forScript(JobOptions options) {
        return new Json()
                .put("priority", options.priority() == 0 ? null : options.priority())
                .put("delay", options.delay().isZero() ? null : options.delay())
                .put(
                        "runAt",
                        options.runAt()
                                .map(time -> Duration.between(Instant.EPOCH, time))
                                .orElse(null))
                .put("unique", options.uniqueKey().orElse(null))
                .put("replace", options.onDuplicate() == JobOptions.OnDuplicate.REPLACE)
                .put("hold", options.holdUniqueFor().isZero() ? null : options.holdUniqueFor())
                .put("order", options.orderKey().orElse(null))
                .put("expiresAfter", options.expiresAfter().orElse(null))
                .put("keep", options.keepResult().orElse(null));
    }

    @Override
    public int size() {
        return record.length;
    }

    @Override
    public Duration waitForRoom() {
        return waitForRoom;
    }

    /** Returns the key that decides the job's partition, if it has one. */
    public @Nullable String routingKey() {
        return options.text(options.has("order") ? "order" : "unique");
    }

    byte[] record() {
        return record;
    }

    /** Returns the options that decide where the job waits, as {@code queue/enqueue.lua} takes them. */
    Json options() {
        return options;
    }
}
