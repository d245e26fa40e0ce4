package dev.holdfast.internal.queue;

import dev.holdfast.internal.redis.Redis;
import dev.holdfast.internal.redis.Reply;
import dev.holdfast.internal.store.Audit;
import dev.holdfast.internal.util.Futures;
import dev.holdfast.internal.util.Json;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Walks a queue's keys, to check them or to mend them. */
final class QueueAudit {

    /**
     * The steps after the totals. A repair needs this order: the holders of order keys are put right before the jobs
     * behind them, and every job is in a state before anything is taken for a leftover or the counters are changed.
     */
    private static final List<String> PARTS = List.of(
            "claims",
            "leases",
            "ready",
            "ranked",
            "suspects",
            "delayed",
            "dead",
            "leaders",
            "blocked",
            "jobs",
            "ages",
            "notes",
            "causes",
            "unique",
            "revisions",
            "expiring",
            "cancelling",
            "outcomes",
            "outcomeExpiry",
            "completed",
            "balance");

    private final Redis redis;
    private final Partitions partitions;

    QueueAudit(Redis redis, Partitions partitions) {
        this.redis = redis;
        this.partitions = partitions;
    }

    /** {@code misfits} gives the plain keys of a partition that have the wrong type. */
    void check(Audit audit, BiFunction<Partition, Settings, List<String>> misfits) {
        // The home's keys must be usable before the other partitions can be found.
        if (checkTotals(partitions.all().get(0), audit)) {
            Settings settings = partitions.read();
            for (Partition partition : partitions.of(settings)) {
                if (partition.index() == 0 || checkTotals(partition, audit)) {
                    misfits.apply(partition, settings).forEach(audit::problem);
                    // The balance says how large the damage is, so it must not be lost behind a long list of details.
                    Stream.concat(Stream.of("balance"), PARTS.stream())
                            .distinct()
                            .forEach(part -> audit.walk(cursor -> read(partition, part, cursor)));
                    Reply schedules = redis.call(partition.schedules().audit());
                    if (!audit.isWrongType(schedules)) {
                        schedules.ok().array().rest(Reply::text).forEach(audit::problem);
                    }
                }
            }
        }
    }

    /** Returns false if the partition cannot be audited any further. */
    private boolean checkTotals(Partition partition, Audit audit) {
        Reply totals = read(partition, "totals", "0");
        if (audit.isWrongType(totals)) {
            return false;
        }
        audit.walk(start -> totals);
        return true;
    }

    private Reply read(Partition partition, String part, String cursor) {
        return redis.call(partition.request("audit", step(part, cursor)));
    }

    void repair(Audit audit) {
        if (read(partitions.all().get(0), "totals", "0").is("WRONG_TYPE")) {
            return;
        }
        // This also makes `meta` again, if that is what was deleted.
        Settings settings = Futures.await(partitions.refresh(partitions.all().get(0), redis.retryDeadline()));
        for (Partition partition : partitions.of(settings)) {
            Stream.concat(Stream.of("totals"), PARTS.stream())
                    .forEach(part -> audit.mend(cursor -> Futures.await(
                            partition.send("repair", step(part, cursor).put("repair", true), redis.retryDeadline()))));
        }
    }

    private static Json step(String part, String cursor) {
        return new Json().put("part", part).put("cursor", cursor);
    }
}
