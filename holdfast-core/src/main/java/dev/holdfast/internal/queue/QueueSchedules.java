package dev.holdfast.internal.queue;

import dev.holdfast.JobOptions;
import dev.holdfast.Schedule;
import dev.holdfast.admin.ScheduleInfo;
import dev.holdfast.internal.queue.schedule.Declaration;
import dev.holdfast.internal.queue.schedule.Host;
import dev.holdfast.internal.queue.schedule.ScheduleStore;
import dev.holdfast.internal.queue.schedule.Template;
import dev.holdfast.internal.redis.Redis;
import java.time.Duration;
import java.util.List;

/** Ties a queue's schedules to its partitions. */
public final class QueueSchedules {
    private final Partitions partitions;
    private final PartitionRouter router;
    private final ScheduleStore store;

    QueueSchedules(Redis redis, Partitions partitions, PartitionRouter router) {
        this.partitions = partitions;
        this.router = router;
        this.store = new ScheduleStore(this::hosts, redis::retryDeadline);
    }

    public ScheduleStore store() {
        return store;
    }

    public ScheduleInfo put(String name, Schedule schedule, byte[] payload, JobOptions options) {
        NewJob job = new NewJob(payload, options);
        String key = job.routingKey();
        Partition partition = key == null ? home() : router.byKey(key);
        return store.put(name, schedule, template(job, payload), partition.schedules());
    }

    /** A declared schedule has no options, and so no key that could lead it away from the home. */
    public Declaration declaration(String name, Schedule schedule, byte[] payload, Duration lease) {
        Template template = template(new NewJob(payload, JobOptions.defaults()), payload);
        return new Declaration(store, home().schedules(), name, schedule, template, lease);
    }

    public String queueName() {
        return partitions.name();
    }

    private Partition home() {
        return partitions.all().get(0);
    }

    private static Template template(NewJob job, byte[] payload) {
        return new Template(job.record(), job.record().length - payload.length, job.options());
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
