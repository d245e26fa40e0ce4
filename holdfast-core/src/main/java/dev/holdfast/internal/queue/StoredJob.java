package dev.holdfast.internal.queue;

import static java.util.Objects.requireNonNullElse;

import dev.holdfast.JobOptions;
import dev.holdfast.admin.JobInfo;
import dev.holdfast.admin.JobState;
import dev.holdfast.internal.redis.Reply;
import dev.holdfast.internal.store.Note;
import dev.holdfast.internal.util.Json;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** A job as {@code queue/include/describe.lua} tells of it. */
final class StoredJob implements JobInfo {

    private record Held(String holder, Instant since, Instant until, boolean isCancelling) implements Lease {}

    private final String queue;
    private final String id;
    private final JobState state;
    private final boolean hasRecord;
    private final JobRecord record;
    private final Note note;
    private final @Nullable String cause;
    private final @Nullable Lease lease;
    private final long endedAt;
    private final byte @Nullable [] result;
    private final boolean superseded;
    private final Instant readAt;

    StoredJob(String queue, Instant readAt, Reply reply) {
        this.queue = queue;
        this.readAt = readAt;
        this.id = reply.text();
        this.state = JobState.valueOf(reply.text());
        byte[] stored = reply.bytesOrNull();
        this.hasRecord = stored != null;
        this.record = new JobRecord(requireNonNullElse(stored, new byte[0]));
        this.note = Note.parse(reply.bytesOrNull());
        this.cause = reply.textOrNull();
        this.lease = leaseOf(reply.array());
        this.endedAt = reply.number();
        this.result = reply.bytesOrNull();
        this.superseded = reply.flag();
    }

    private static @Nullable Lease leaseOf(Reply reply) {
        if (!reply.hasNext()) {
            return null;
        }
        Json header = Json.parse(reply.bytes());
        return new Held(
                requireNonNullElse(header.text("holder"), ""),
                Instant.ofEpochMilli(header.number("startedAt", 0)),
                Instant.ofEpochMilli(reply.number()),
                reply.flag());
    }

    /** Returns Redis' time when this was read. */
    Instant readAt() {
        return readAt;
    }

    /** Returns the bytes of its record and its result. */
    int size() {
        return record.size() + (result == null ? 0 : result.length);
    }

    Note note() {
        return note;
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public Optional<String> idempotencyKey() {
        return hasRecord ? Optional.of(record.idempotencyKey(id)) : Optional.empty();
    }

    @Override
    public JobState state() {
        return state;
    }

    @Override
    public Optional<byte[]> payload() {
        return hasRecord ? Optional.of(record.payloadOrRecord()) : Optional.empty();
    }

    @Override
    public JobOptions options() {
        JobOptions options = JobOptions.defaults().priority(note.priority());
        options = with(options, note.due().filter(readAt::isBefore), JobOptions::runAt);
        options = with(options, note.uniqueKey(), JobOptions::uniqueKey);
        options = with(options, note.uniqueKey().flatMap(key -> note.holdUniqueFor()), JobOptions::holdUniqueFor);
        options = note.replaces() ? options.onDuplicate(JobOptions.OnDuplicate.REPLACE) : options;
        options = with(options, note.orderKey(), JobOptions::orderKey);
        options = with(options, note.keepResult(), JobOptions::keepResult);
        options = with(options, record.maxAttempts().stream().boxed().findFirst(), JobOptions::maxAttempts);
        options = with(options, record.timeout(), JobOptions::timeout);
        for (Map.Entry<String, String> header : record.headers().entrySet()) {
            options = options.header(header.getKey(), header.getValue());
        }
        return options;
    }

    private static <V> JobOptions with(
            JobOptions options, Optional<V> value, BiFunction<JobOptions, V, JobOptions> setter) {
        return value.map(present -> setter.apply(options, present)).orElse(options);
    }

    @Override
    public String source() {
        return record.source().orElse(queue);
    }

    @Override
    public Optional<String> plainKey() {
        return record.source();
    }

    @Override
    public OptionalDouble score() {
        return record.score();
    }

    @Override
    public Instant enqueuedAt() {
        return record.enqueuedAt(id);
    }

    @Override
    public Instant dueAt() {
        // A note has only milliseconds, and an imported job that was due on arrival has that time in its note.
        Instant arrival = enqueuedAt();
        return note.due()
                .filter(due -> due.toEpochMilli() != arrival.toEpochMilli())
                .orElse(arrival);
    }

    @Override
    public Optional<Instant> tick() {
        return note.tick();
    }

    @Override
    public Optional<Instant> expiresAt() {
        return note.expires();
    }

    @Override
    public Optional<Instant> endedAt() {
        return endedAt == 0 ? Optional.empty() : Optional.of(Instant.ofEpochMilli(endedAt));
    }

    @Override
    public boolean isSuperseded() {
        return superseded;
    }

    @Override
    public int attempts() {
        return note.attempts();
    }

    @Override
    public int crashes() {
        return note.crashes();
    }

    @Override
    public Optional<String> error() {
        return Optional.ofNullable(cause);
    }

    @Override
    public Optional<Instant> firstFailedAt() {
        return note.firstFailedAt();
    }

    @Override
    public Optional<Instant> lastFailedAt() {
        return note.lastFailedAt();
    }

    @Override
    public Optional<Lease> lease() {
        return Optional.ofNullable(lease);
    }

    @Override
    public OptionalDouble progress() {
        return note.progress();
    }

    @Override
    public Optional<String> progressMessage() {
        return note.progressMessage();
    }

    @Override
    public Optional<byte[]> result() {
        return Optional.ofNullable(result).map(byte[]::clone);
    }

    @Override
    public String toString() {
        return "Job " + id + " of '" + queue + "' (" + state + ")";
    }
}
