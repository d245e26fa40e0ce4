package dev.holdfast.dashboard.internal.read;

import dev.holdfast.Group;
import dev.holdfast.GroupStats;
import dev.holdfast.JobQueue;
import dev.holdfast.QueueStats;
import dev.holdfast.Source;
import dev.holdfast.SourceId;
import java.time.Duration;
import java.util.Map;

/**
 * The state of a queue or a group at this instant.
 *
 * @param counts as its stats name them
 * @param backlog how many jobs wait for a consumer
 * @param workers how many live workers serve it
 */
public record SourceStatus(SourceId source, Status status, long backlog, int workers, Map<String, Long> counts) {
    /** The field of the JSON routes that holds one. Programs depend on it. */
    static final String JSON_NAME = "standing";

    /** The one word that says most about it. */
    public enum Status {
        RUNNING,
        IDLE,
        PAUSED,
        /** Jobs wait, and nothing is taking them. */
        NO_WORKER
    }

    static SourceStatus of(Source<byte[]> source) {
        int workers = source.workerCount();
        if (source instanceof JobQueue<byte[]> queue) {
            QueueStats stats = queue.stats();
            long backlog = stats.ready() + stats.upstream();
            Status status = stats.isPaused() ? Status.PAUSED : status(source, backlog, stats.active(), workers);
            return new SourceStatus(source.id(), status, backlog, workers, stats.counts());
        }
        GroupStats stats = ((Group<byte[]>) source).stats();
        long backlog = stats.lag() + stats.ready();
        long held = stats.pending() - stats.ready() - stats.delayed();
        return new SourceStatus(source.id(), status(source, backlog, held, workers), backlog, workers, stats.counts());
    }

    /** A caller of {@code claim} and another program's consumer are no workers, so the jobs themselves are the sign. */
    private static Status status(Source<byte[]> source, long backlog, long held, int workers) {
        if (held > 0 || (backlog > 0 && workers > 0) || hasJustRunJobs(source)) {
            return Status.RUNNING;
        }
        return backlog == 0 ? Status.IDLE : Status.NO_WORKER;
    }

    /** Quick jobs come and go between two looks. */
    private static boolean hasJustRunJobs(Source<byte[]> source) {
        Sample now = Sample.last(Sample.of(source.history(Duration.ofSeconds(10))));
        return now.completedPerSecond() + now.failedPerSecond() > 0;
    }

    public long count(String name) {
        return counts.getOrDefault(name, 0L);
    }

    public boolean ofQueue() {
        return source.group().isEmpty();
    }
}
