package dev.holdfast.internal.queue;

import dev.holdfast.internal.redis.Reply;
import dev.holdfast.internal.util.Json;

/** What an operator or a producer may do to the jobs that a queue holds. */
public final class JobChanges {
    private final Partitions partitions;

    JobChanges(Partitions partitions) {
        this.partitions = partitions;
    }

    public boolean changePriority(String id, int priority) {
        return change("change_priority", id, new Json().put("priority", priority));
    }

    public boolean cancel(String id) {
        return change("cancel", id, new Json());
    }

    public boolean runNow(String id) {
        return change("run_now", id, new Json());
    }

    private boolean change(String script, String id, Json args) {
        return partitions
                .holding(id)
                .map(partition -> partition.callNumbered(script, args.put("id", id)))
                .filter(reply -> !reply.is("NO_CHANGE"))
                .map(Reply::ok)
                .isPresent();
    }

    /** Deletes waiting jobs, but no more than {@code most}, so that it ends even while producers go on. */
    public long purge(long most) {
        long deleted = 0;
        for (Partition partition : partitions.of(partitions.read())) {
            boolean more = true;
            while (more && deleted < most) {
                Reply step = partition.callNumbered("purge", new Json().put("most", most - deleted));
                deleted += step.ok().number();
                more = step.flag();
            }
        }
        return deleted;
    }
}
