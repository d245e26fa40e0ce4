package dev.holdfast.internal.monitor;

import dev.holdfast.Holdfast;
import dev.holdfast.HoldfastException;
import dev.holdfast.RedisUnavailableException;
import dev.holdfast.Source;
import dev.holdfast.Topic;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** Finds the queues and groups of a namespace, and creates none. */
public final class Sources {
    private Sources() {}

    /** Returns the queues by name, and then the groups. A topic whose groups cannot be listed hides no other. */
    public static List<Source<byte[]>> of(Holdfast holdfast, BiConsumer<String, HoldfastException> damagedTopics) {
        List<Source<byte[]>> sources = new ArrayList<>();
        holdfast.queueNames().forEach(name -> sources.add(holdfast.queue(name, byte[].class)));
        for (String name : holdfast.topicNames()) {
            try {
                Topic<byte[]> topic = holdfast.topic(name, byte[].class);
                if (topic.exists()) {
                    topic.groupNames().forEach(group -> topic.findGroup(group).ifPresent(sources::add));
                }
            } catch (RedisUnavailableException e) {
                throw e;
            } catch (HoldfastException damage) {
                damagedTopics.accept(name, damage);
            }
        }
        return sources;
    }
}
