package dev.holdfast.admin;

import dev.holdfast.internal.queue.Metadata;

/**
 * One thing that a queue holds besides its jobs, in a form that can be moved to another queue. It is immutable.
 *
 * @see dev.holdfast.JobQueue#exportMetadata()
 */
public final class QueueMetadata {

    /** What it is. Its JSON has a field of this name in lower case, which holds its {@link #name()}. */
    public enum Kind {
        /** An option, with the value from code and the operator's override apart. */
        OPTION,
        /** A unique key that a completed job holds under {@code holdUniqueFor}. */
        HOLD,
        /** A schedule, with its payload, its options and its next tick. */
        SCHEDULE
    }

    private final Metadata content;

    private QueueMetadata(Metadata content) {
        this.content = content;
    }

    /**
     * Reads what {@link #toJson()} returned.
     *
     * @throws IllegalArgumentException if it is not that; the message names the field
     */
    public static QueueMetadata parse(String json) {
        return new QueueMetadata(Metadata.parse(json));
    }

    /** Returns what it is. */
    public Kind kind() {
        return content.kind();
    }

    /** Returns the name of the option or the schedule, or the unique key. */
    public String name() {
        return content.name();
    }

    /** Returns a JSON object that later releases can read too. */
    public String toJson() {
        return content.toJson().toString();
    }

    @Override
    public String toString() {
        return kind() + " " + name();
    }
}
