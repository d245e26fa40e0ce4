package dev.holdfast.internal.queue;

import dev.holdfast.admin.DeadLetter;
import dev.holdfast.internal.redis.Redis;
import dev.holdfast.internal.redis.Reply;
import dev.holdfast.internal.store.Note;
import dev.holdfast.internal.store.StoredDeadLetters;
import dev.holdfast.internal.store.StoredLetter;
import dev.holdfast.internal.util.Json;
import java.util.Objects;
import java.util.OptionalLong;

/** The dead letters of one partition. */
final class PartitionDeadLetters extends StoredDeadLetters {
    private final Redis redis;
    private final Partition partition;

    PartitionDeadLetters(Redis redis, Partition partition) {
        this.redis = redis;
        this.partition = partition;
    }

    @Override
    protected Reply read(Json args) {
        return redis.call(partition.request("dead_read", args)).ok();
    }

    @Override
    protected Reply change(String script, Json args) {
        return partition.callNumbered(script, args).ok();
    }

    @Override
    protected DeadLetter parse(Reply letter) {
        String id = letter.text();
        JobRecord record = new JobRecord(Objects.requireNonNullElse(letter.bytesOrNull(), new byte[0]));
        Note note = Note.parse(letter.bytesOrNull());
        String cause = Objects.requireNonNullElse(letter.textOrNull(), "The cause has been deleted.");
        return new StoredLetter(
                id,
                record.payloadOrRecord(),
                new StoredLetter.Origin(
                        record.source().orElse(partition.queueName()), record.score(), record.headers()),
                note.failures(OptionalLong.empty(), cause));
    }
}
