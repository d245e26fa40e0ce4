package dev.holdfast.internal.queue;

import dev.holdfast.admin.DeadLetter;
import dev.holdfast.internal.feed.Note;
import dev.holdfast.internal.feed.StoredDeadLetters;
import dev.holdfast.internal.redis.Redis;
import dev.holdfast.internal.redis.Reply;
import dev.holdfast.internal.util.Json;
import java.util.Objects;
import java.util.OptionalLong;

/** The dead letters of a queue. */
final class QueueDeadLetters extends StoredDeadLetters {
    private final Redis redis;
    private final QueueScripts scripts;

    QueueDeadLetters(Redis redis, QueueScripts scripts) {
        this.redis = redis;
        this.scripts = scripts;
    }

    @Override
    protected Reply read(Json args) {
        return redis.call(scripts.request("dead_read", args)).ok();
    }

    @Override
    protected Reply change(String script, Json args) {
        return scripts.callNumbered(script, args).ok();
    }

    @Override
    protected DeadLetter parse(Reply letter) {
        String id = letter.text();
        JobRecord record = new JobRecord(Objects.requireNonNullElse(letter.bytesOrNull(), new byte[0]));
        Note note = Note.parse(letter.bytesOrNull());
        String cause = Objects.requireNonNullElse(letter.textOrNull(), "The cause has been deleted.");
        return new DeadLetter(
                id,
                record.payloadOrRecord(),
                new DeadLetter.Origin(record.source().orElse(scripts.name()), record.score(), record.headers()),
                note.failures(OptionalLong.empty(), cause));
    }
}
