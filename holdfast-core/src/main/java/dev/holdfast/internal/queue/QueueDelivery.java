package dev.holdfast.internal.queue;

import dev.holdfast.Codec;
import dev.holdfast.internal.consumer.Delivery;
import dev.holdfast.internal.consumer.ExtensibleFeed;
import dev.holdfast.internal.store.Note;
import java.time.Instant;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** A job that was claimed from a queue. */
final class QueueDelivery implements Delivery {

    /** What the jobs of one claim share. */
    record Claimed(PartitionFeed owner, long token, Instant at) {}

    /** The order of a claim's stored ids. A settlement must name them in that order. */
    static final Comparator<QueueDelivery> CLAIM_ORDER =
            Comparator.comparingLong(QueueDelivery::token).thenComparingInt(delivery -> delivery.position);

    private final Claimed claimed;
    private final int position;
    private final String id;
    private final JobRecord record;
    private final Note note;
    private volatile long token;
    private volatile boolean cancelled;
    private volatile boolean superseded;
    private volatile byte @Nullable [] result;
    private @Nullable ProgressReports progress;

    QueueDelivery(Claimed claimed, int position, String id, JobRecord record, Note note) {
        this.claimed = claimed;
        this.position = position;
        this.id = id;
        this.record = record;
        this.note = note;
        this.token = claimed.token();
    }

    ExtensibleFeed owner() {
        return claimed.owner();
    }

    /** Returns the claim that holds the job now. */
    long token() {
        return token;
    }

    void moveTo(long newToken) {
        token = newToken;
    }

    void markCancelled() {
        cancelled = true;
    }

    void markSuperseded() {
        superseded = true;
    }

    byte @Nullable [] result() {
        return result;
    }

    @Override
    public boolean isCancelled() {
        return cancelled;
    }

    @Override
    public boolean isSuperseded() {
        return superseded;
    }

    @Override
    public synchronized void progress(double percent, @Nullable String message) {
        if (progress == null) {
            progress = new ProgressReports(report -> claimed.owner().sendProgress(this, report));
        }
        progress.report(percent, message);
    }

    @Override
    public <R> void setResult(R value, @Nullable Codec<R> codec) {
        result = claimed.owner().payloads().encodeResult(value, codec);
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public long fence() {
        return claimed.token();
    }

    @Override
    public byte[] payload() {
        return record.payload();
    }

    @Override
    public int size() {
        byte[] stored = result;
        return record.size() + (stored == null ? 0 : stored.length);
    }

    @Override
    public String idempotencyKey() {
        return record.idempotencyKey(id);
    }

    @Override
    public String source() {
        return record.source().orElse(claimed.owner().name());
    }

    @Override
    public Instant enqueuedAt() {
        return record.enqueuedAt(id);
    }

    @Override
    public Instant claimedAt() {
        return claimed.at();
    }

    @Override
    public Note note() {
        return note;
    }

    @Override
    public Attributes attributes() {
        return record.attributes();
    }
}
