package dev.holdfast.cli.inspect;

import dev.holdfast.Group;
import dev.holdfast.GroupStats;
import dev.holdfast.JobQueue;
import dev.holdfast.QueueStats;
import dev.holdfast.cli.format.Fields;
import dev.holdfast.internal.util.Durations;
import java.time.Duration;

/** The stats of a queue or a group, under the names of their accessors. */
final class Figures {
    private Figures() {}

    static Fields of(JobQueue<?> queue) {
        QueueStats stats = queue.stats();
        Fields fields = new Fields().put("queue", queue.name());
        stats.counts().forEach((name, count) -> fields.put(name, count.longValue()));
        return withAge(fields, "oldestReadyAge", stats.oldestReadyAge()).put("paused", stats.isPaused());
    }

    /** Programs find a group's topic under {@code queue}, so that every line of JSON has that field. */
    static Fields of(Group<?> group, boolean json) {
        GroupStats stats = group.stats();
        Fields fields =
                new Fields().put(json ? "queue" : "topic", group.id().name()).put("group", group.name());
        stats.counts().forEach((name, count) -> fields.put(name, count.longValue()));
        withAge(fields, "longestIdle", stats.longestIdle());
        if (json) {
            return fields.put("lagExact", stats.isLagExact());
        }
        return stats.isLagExact() ? fields : fields.shownAs("lag", "<=" + stats.lag());
    }

    private static Fields withAge(Fields fields, String name, Duration age) {
        return fields.put(name, age).shownAs(name, Durations.rounded(age));
    }
}
