package dev.holdfast.internal.queue;

import dev.holdfast.JobOptions;
import dev.holdfast.Schedule;
import dev.holdfast.admin.ScheduleInfo;
import dev.holdfast.internal.redis.Redis;
import dev.holdfast.internal.schedule.Host;
import dev.holdfast.internal.schedule.ScheduleStore;
import dev.holdfast.internal.schedule.Template;
import java.util.List;

/** Ties a queue's schedules to its partitions. */
public final class QueueSchedules {
    private final Partitions partitions;
    private final Spreader spreader;
    private final ScheduleStore store;

    QueueSchedules(Redis redis, Partitions partitions, Spreader spreader) {
        this.partitions = partitions;
        this.spreader = spreader;
        this.store = new ScheduleStore(this::hosts, redis::patience);
    }

    public ScheduleStore store() {
        return store;
    }

    public ScheduleInfo put(String name, Schedule schedule, byte[] payload, JobOptions options) {
        NewJob job = new NewJob(payload, options);
        String key = job.routingKey();
        Partition partition = key == null ? partitions.all().get(0) : spreader.byKey(key);
        Template template = new Template(job.record(), job.record().length - payload.length, job.options());
        return store.put(name, schedule, template, partition.schedules());
    }

    /** Returns the home, which is the first that takes keyed jobs, and any others that do. */
    private List<Host> hosts() {
        Settings settings = partitions.read();
        List<Partition> all = partitions.of(settings);
        return settings.layout().spread().stream()
                .limit(Math.max(settings.layout().keyed(), 1))
                .<Host>map(index -> all.get(index).schedules())
                .toList();
    }
}
