package dev.holdfast.internal.monitor;

import dev.holdfast.Holdfast;
import dev.holdfast.Source;
import dev.holdfast.Topic;
import java.util.ArrayList;
import java.util.List;

/** Finds the queues and groups of a namespace, and creates none. */
public final class Sources {
    private Sources() {}

    /** Returns the queues by name, and then the groups. */
    public static List<Source<byte[]>> of(Holdfast holdfast) {
        List<Source<byte[]>> sources = new ArrayList<>();
        holdfast.queueNames().forEach(name -> sources.add(holdfast.queue(name, byte[].class)));
        for (String name : holdfast.topicNames()) {
            Topic<byte[]> topic = holdfast.topic(name, byte[].class);
            if (topic.exists()) {
                topic.groupNames().forEach(group -> topic.findGroup(group).ifPresent(sources::add));
            }
        }
        return sources;
    }
}
