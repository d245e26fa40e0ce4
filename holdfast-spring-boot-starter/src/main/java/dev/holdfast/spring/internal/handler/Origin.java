package dev.holdfast.spring.internal.handler;

import dev.holdfast.Codec;
import dev.holdfast.GroupOptions;
import dev.holdfast.PlainKeys;
import dev.holdfast.Source;
import dev.holdfast.SourceId;
import dev.holdfast.spring.JobHandler;
import dev.holdfast.spring.internal.Handles;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The source that a {@link JobHandler} names. Reading it sends nothing to Redis. */
record Origin(SourceId id, @Nullable PlainKeys keys, GroupOptions groupOptions) {

    static Origin of(JobHandler annotation, Attributes attributes) {
        Optional<String> queue = attributes.text(annotation.queue());
        Optional<String> topic = attributes.text(annotation.topic());
        Optional<String> group = attributes.text(annotation.group());
        Optional<String> startAt = attributes.text(annotation.startAt());
        PlainKeys keys = keysOf(annotation, attributes);
        GroupOptions options = startAt.map(GroupOptions.defaults()::startAt).orElse(GroupOptions.defaults());
        if (queue.isPresent() && topic.isEmpty() && group.isEmpty() && startAt.isEmpty()) {
            return new Origin(SourceId.ofQueue(queue.get()), keys, options);
        }
        if (topic.isPresent() && group.isPresent() && queue.isEmpty() && keys == null) {
            return new Origin(SourceId.ofGroup(topic.get(), group.get()), null, options);
        }
        throw new IllegalArgumentException(
                "It must name either a queue, which may have a list or sortedSets, or a topic and a group.");
    }

    private static @Nullable PlainKeys keysOf(JobHandler annotation, Attributes attributes) {
        Optional<String> list = attributes.text(annotation.list());
        String[] sortedSets = Stream.of(annotation.sortedSets())
                .flatMap(key -> attributes.text(key).stream())
                .toArray(String[]::new);
        if (sortedSets.length == 0) {
            return list.map(PlainKeys::list).orElse(null);
        }
        if (list.isPresent()) {
            throw new IllegalArgumentException("A queue is fed by a list or by sortedSets, not both.");
        }
        return PlainKeys.sortedSets(sortedSets);
    }

    boolean isQueue() {
        return id.group().isEmpty();
    }

    /** Returns the name under which the inbox stores this source's jobs. It must never change. */
    String effect() {
        return id.name() + id.group().map(group -> "/" + group).orElse("");
    }

    <T> Source<T> open(Handles handles, Codec<T> codec) {
        if (!isQueue()) {
            return handles.topic(id.name(), codec).group(id.group().orElseThrow(), groupOptions);
        }
        return keys == null ? handles.queue(id.name(), codec) : handles.queue(id.name(), codec, keys);
    }
}
