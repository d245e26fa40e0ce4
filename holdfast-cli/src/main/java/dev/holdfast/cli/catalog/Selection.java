package dev.holdfast.cli.catalog;

import dev.holdfast.Group;
import dev.holdfast.JobQueue;
import java.util.List;

/** The queues and groups that a command reports on. */
public record Selection(List<JobQueue<byte[]>> queues, List<TopicGroup> groups) {

    /** A group, with the name of its topic. */
    public record TopicGroup(String topic, Group<byte[]> group) {}
}
