package dev.holdfast.internal.queue;

import dev.holdfast.JobOptions;
import dev.holdfast.Schedule;
import dev.holdfast.admin.ScheduleInfo;
import dev.holdfast.internal.queue.schedule.Declaration;
import dev.holdfast.internal.queue.schedule.SchedulePartition;
import dev.holdfast.internal.queue.schedule.ScheduleStore;
import dev.holdfast.internal.queue.schedule.JobTemplate;
import java.time.Duration;
import java.util.List;

/** Ties a queue's schedules to its partitions. */
public final class QueueSchedules {
    private final Partitions partitions;

    private final ScheduleStore store;

    QueueSchedules(Partitions partitions) {
        this.partitions = partitions;

        this.store = new ScheduleStore(this::keyedPartitions);
    }

    public ScheduleStore store() {
        return store;
    }

    public ScheduleInfo put(String name, Schedule schedule, byte[] payload, JobOptions options) {
        NewJob job = new NewJob(payload, options);
        String key = job.routingKey();
        Partition partition = key == null ? partitions.home() : partitions.byKey(key);
        return store.put(name, schedule, template(job, payload), partition.schedules());
    }

    /** A declared schedule has no options, and so no key that could lead it away from the home. */
    public Declaration declaration(String name, Schedule schedule, byte[] payload, Duration lease) {
        JobTemplate template = template(new NewJob(payload, JobOptions.defaults()), payload);
        return new Declaration(store, partitions.home().schedules(), name, schedule, template, lease);
    }

    public String queueName() {
        return partitions.name();
    }

    private static JobTemplate template(NewJob job, byte[] payload) {
        return new JobTemplate(job.record(), job.record().length - payload.length, job.options());
    }

    List<SchedulePartition> keyedPartitions() {
        return partitions.keyed(partitions.read()).stream()
                .map(Partition::schedules)
                .toList();
    }
}
