package dev.holdfast;

import static java.util.Objects.requireNonNull;

import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Names a {@link Source} within its namespace: a queue, or a group of a topic. */
public final class SourceId {
    private final String name;
    private final @Nullable String group;

    private SourceId(String name, @Nullable String group) {
        this.name = name;
        this.group = group;
    }

    /** Returns the id of a queue. */
    public static SourceId ofQueue(String queue) {
        return new SourceId(requireNonNull(queue, "queue"), null);
    }

    /** Returns the id of a topic's group. */
    public static SourceId ofGroup(String topic, String group) {
        return new SourceId(requireNonNull(topic, "topic"), requireNonNull(group, "group"));
    }

    /** Returns the name of the queue, or of the group's topic. */
    public String name() {
        return name;
    }

    /** Returns the name of the group, or nothing for a queue. */
    public Optional<String> group() {
        return Optional.ofNullable(group);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SourceId id && name.equals(id.name) && Objects.equals(group, id.group);
    }

    @Override
    public int hashCode() {
        return 31 * name.hashCode() + Objects.hashCode(group);
    }

    /** Returns the queue's name, or {@code topic/group}. */
    @Override
    public String toString() {
        return group == null ? name : name + "/" + group;
    }
}
