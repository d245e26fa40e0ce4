package dev.holdfast.internal.queue;

import dev.holdfast.OutcomeUnknownException;
import dev.holdfast.QueueOptions;
import dev.holdfast.QueueStats;
import dev.holdfast.RedisUnavailableException;
import dev.holdfast.admin.AuditReport;
import dev.holdfast.admin.DeadLetters;
import dev.holdfast.admin.History;
import dev.holdfast.internal.codec.Payloads;
import dev.holdfast.internal.consumer.ExtensibleFeed;
import dev.holdfast.internal.consumer.Feed;
import dev.holdfast.internal.queue.plainkeys.ServedKeys;
import dev.holdfast.internal.redis.Catalog;
import dev.holdfast.internal.redis.Keyspace;
import dev.holdfast.internal.redis.Redis;
import dev.holdfast.internal.redis.Reply;
import dev.holdfast.internal.redis.RetryDeadline;
import dev.holdfast.internal.store.Timeline;
import dev.holdfast.internal.util.Durations;
import dev.holdfast.internal.util.Futures;
import dev.holdfast.internal.util.Json;
import dev.holdfast.internal.util.MonotonicClock;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** One queue in Redis. A client has one for each name, which all its handles on that queue share. */
public final class QueueStore {
    /** What {@code stats.lua} says of one partition. */
    private record Counted(Map<String, Long> counts, long oldestReadyMillis, List<String> wrongTypes) {}

    /** The leases that have run out and were not yet rescued, and the time since the first of them did. */
    public record ExpiredLeases(long count, Duration longest) {
        private ExpiredLeases plus(ExpiredLeases other) {
            return new ExpiredLeases(count + other.count, Durations.max(longest, other.longest));
        }
    }

    private final Redis redis;
    private final Partitions partitions;
    private final Enqueuer enqueuer;

    public QueueStore(String name, Redis redis, Keyspace keyspace, Catalog catalog, Payloads payloads) {
        this.redis = redis;
        this.partitions = new Partitions(name, redis, keyspace, catalog, payloads);
        this.enqueuer = new Enqueuer(partitions, redis);
    }

    public String name() {
        return partitions.name();
    }

    public Enqueuer enqueuer() {
        return enqueuer;
    }

    public List<ExtensibleFeed> feeds() {
        return partitions.feeds();
    }

    /** Fails if a worker could not serve the queue. A partition whose node is down is no reason not to start. */
    public void check(Feed.Holder holder) {
        checkHome(holder);
        // A queue goes on without some of its plain keys, but a worker that can use none is surely a mistake.
        partitions
                .known()
                .flatMap(settings -> settings.options().from())
                .ifPresent(plain -> ServedKeys.checkTypes(plain, redis));
    }

    private void checkHome(Feed.Holder holder) {
        boolean hasOthers = partitions.all().size() > 1;
        try {
            // An exchange of nothing fails for all the reasons that a real one would.
            RetryDeadline deadline = hasOthers
                    ? RetryDeadline.until(MonotonicClock.after(Duration.ofSeconds(1)))
                    : redis.retryDeadline();
            Futures.await(feeds().get(0).exchange(holder, List.of(), Feed.Demand.NOTHING, deadline));
        } catch (RedisUnavailableException | OutcomeUnknownException down) {
            if (!hasOthers) {
                throw down;
            }
        }
    }

    public DeadLetters deadLetters() {
        return new QueueDeadLetters(partitions);
    }

    public JobReader reader() {
        return new JobReader(partitions);
    }

    public JobChanges changes() {
        return new JobChanges(partitions);
    }

    public QueueSchedules schedules() {
        return new QueueSchedules(partitions);
    }

    public MetadataTransfer metadata() {
        return new MetadataTransfer(partitions, schedules());
    }

    public void pause() {
        partitions.change("override", new Json().put(StoredOptions.PAUSED, "1"));
    }

    public void resume() {
        partitions.change("unset", List.of(StoredOptions.PAUSED));
    }

    /** Each partition is counted at one instant, so the sum balances too. */
    public QueueStats stats() {
        Settings settings = partitions.read();
        Map<String, Long> counts = new LinkedHashMap<>();
        long oldest = 0;
        for (Counted counted :
                Futures.awaitAll(partitions.of(settings).stream().map(partition -> count(partition, settings)))) {
            counted.counts().forEach((name, count) -> counts.merge(name, count, Long::sum));
            oldest = Math.max(oldest, counted.oldestReadyMillis());
        }
        return new QueueStats(counts, Duration.ofMillis(oldest), settings.isPaused());
    }

    public ExpiredLeases expiredLeases() {
        return partitions.readAll().stream()
                .map(partition -> partition.scripts().call(QueueScripts.EXPIRED_LEASES, new Json()))
                .map(reply -> new ExpiredLeases(reply.ok().number(), Duration.ofMillis(reply.number())))
                .reduce(new ExpiredLeases(0, Duration.ZERO), ExpiredLeases::plus);
    }

    public History history(Duration span) {
        return Timeline.read(span, args -> {
            Settings settings = partitions.read();
            return Futures.awaitAll(partitions.of(settings).stream()
                    .map(partition ->
                            partition.read(QueueScripts.HISTORY, args.get(), settings, redis.retryDeadline())));
        });
    }

    private CompletableFuture<Counted> count(Partition partition, Settings settings) {
        return partition
                .read(QueueScripts.STATS, new Json(), settings, redis.retryDeadline())
                .thenApply(reply -> new Counted(
                        reply.ok().array().pairs(Reply::number),
                        reply.number(),
                        reply.array().rest(wrongType -> wrongType.array().wrongType())));
    }

    public AuditReport audit(boolean repairFirst) {
        QueueAudit audit = new QueueAudit(partitions);
        if (repairFirst) {
            audit.repair();
        }
        return audit.check((partition, settings) ->
                Futures.await(count(partition, settings)).wrongTypes());
    }

    public QueueOptions options() {
        return partitions.read().options();
    }

    public void setFromCode(QueueOptions options) {
        partitions.setFromCode(options);
    }

    public void override(QueueOptions options) {
        partitions.change("override", Json.of(StoredOptions.write(options)));
    }

    public void unset(QueueOptions.Name option) {
        partitions.change("unset", List.of(StoredOptions.nameOf(option)));
    }

    public void delete() {
        partitions.delete();
    }
}
