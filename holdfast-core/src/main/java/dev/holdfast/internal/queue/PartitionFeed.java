package dev.holdfast.internal.queue;

import dev.holdfast.PlainKeys;
import dev.holdfast.internal.codec.Payloads;
import dev.holdfast.internal.consumer.Delivery;
import dev.holdfast.internal.consumer.ExtensibleFeed;
import dev.holdfast.internal.queue.schedule.Ticker;
import dev.holdfast.internal.redis.BlockingRead;
import dev.holdfast.internal.redis.Redis;
import dev.holdfast.internal.redis.Reply;
import dev.holdfast.internal.redis.Request;
import dev.holdfast.internal.redis.RetryDeadline;
import dev.holdfast.internal.redis.WakeChannels;
import dev.holdfast.internal.store.Note;
import dev.holdfast.internal.util.Durations;
import dev.holdfast.internal.util.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A partition as the runtime sees it. */
final class PartitionFeed implements ExtensibleFeed {
    private static final Logger LOG = LoggerFactory.getLogger(PartitionFeed.class);

    private final Redis redis;
    private final Partition partition;
    private final Ticker ticker;

    /** The plain keys that had the wrong type at the last exchange, so that each is reported once. */
    private volatile List<String> misfits = List.of();

    /** Whether a pause or a limit held claims back at the last exchange. */
    private volatile boolean heldBack;

    PartitionFeed(Redis redis, Partition partition) {
        this.redis = redis;
        this.partition = partition;
        this.ticker = new Ticker(partition.schedules(), redis::retryDeadline);
    }

    @Override
    public String name() {
        return partition.queueName();
    }

    @Override
    public boolean isReachable() {
        return partition.isReachable();
    }

    @Override
    public CompletableFuture<Batch> exchange(
            Holder holder, List<Settlement> settlements, Demand demand, RetryDeadline deadline) {
        return exchange(
                holder, settlements, new Json().put("want", demand.jobs()).put("idle", demand.idle()), deadline);
    }

    /** Claims one member for each position in {@code plan}, from the sorted set that has that place in the intake. */
    CompletableFuture<List<Delivery>> takePlanned(Holder holder, List<Integer> plan, RetryDeadline deadline) {
        return exchange(holder, List.of(), new Json().put("want", plan.size()).put("plan", plan), deadline)
                .thenApply(Batch::deliveries);
    }

    private CompletableFuture<Batch> exchange(
            Holder holder, List<Settlement> settlements, Json args, RetryDeadline deadline) {
        Map<String, byte[]> results = resultsOf(settlements);
        args.put("settle", byClaim(settlements))
                .put("results", results.isEmpty() ? null : results.keySet())
                .put("holder", holder.name())
                .put("lease", holder.lease())
                .put("renewed", holder.renews())
                .put("salt", JobRecord.newSalt());
        return partition
                .sendNumbered("exchange", args, List.copyOf(results.values()), deadline)
                .thenApply(reply -> batch(reply.ok(), settlements));
    }

    private static Map<String, byte[]> resultsOf(List<Settlement> settlements) {
        Map<String, byte[]> results = new LinkedHashMap<>();
        for (Settlement settled : settlements) {
            byte[] result = ((QueueDelivery) settled.delivery()).result();
            if (result != null && settled.verdict().completes()) {
                results.put(settled.delivery().id(), result);
            }
        }
        return results;
    }

    private static List<Json> byClaim(List<Settlement> settlements) {
        List<Settlement> sorted = new ArrayList<>(settlements);
        sorted.sort(Comparator.comparing(settled -> (QueueDelivery) settled.delivery(), QueueDelivery.CLAIM_ORDER));
        List<Json> claims = new ArrayList<>();
        int next = 0;
        while (next < sorted.size()) {
            long token = tokenOf(sorted.get(next).delivery());
            StringBuilder ids = new StringBuilder();
            Json verdicts = new Json();
            while (next < sorted.size() && tokenOf(sorted.get(next).delivery()) == token) {
                Settlement settled = sorted.get(next++);
                ids.append(settled.delivery().id());
                verdicts.put(settled.delivery().id(), settled.verdict().toJson());
            }
            claims.add(new Json()
                    .put("claim", Long.toString(token))
                    .put("ids", ids)
                    .put("verdicts", verdicts.isEmpty() ? null : verdicts));
        }
        return claims;
    }

    private Batch batch(Reply reply, List<Settlement> settlements) {
        Set<Delivery> refused = refused(reply.array(), settlements);
        Instant now = Instant.ofEpochMilli(reply.number());
        Optional<Duration> nextJobIn = reply.waitTime();
        heldBack = reply.flag();
        boolean suspectsWaiting = reply.flag();
        report(reply.array().rest(misfit -> misfit.array().wrongType()));
        QueueDelivery.Claimed claimed = new QueueDelivery.Claimed(this, reply.number(), now);
        boolean alone = reply.flag();

        String ids = reply.text();
        Reply records = reply.array();
        Reply notes = reply.array();
        Optional<Duration> nextTickIn = ticker.startIfDue(reply.waitTime());
        if (reply.hasNext()) {
            markSuperseded(Set.copyOf(reply.array().rest(Reply::text)), settlements);
        }
        List<Delivery> deliveries = new ArrayList<>(records.size());
        for (int i = 0; i < records.size(); i++) {
            String id = ids.substring(i * JobIds.LENGTH, (i + 1) * JobIds.LENGTH);
            byte[] record = records.bytesOrNull();
            Note note = Note.parse(notes.hasNext() ? notes.bytesOrNull() : null);
            // A repeat may find that someone deleted a record. The rescue of the claim then accounts for the job.
            if (record != null) {
                deliveries.add(new QueueDelivery(claimed, i, id, new JobRecord(record), note));
            }
        }
        return new Batch(deliveries, refused, alone, suspectsWaiting, Durations.sooner(nextJobIn, nextTickIn));
    }

    private static Set<Delivery> refused(Reply reply, List<Settlement> settlements) {
        if (!reply.hasNext()) {
            return Set.of();
        }
        Set<String> names = new HashSet<>(reply.rest(Reply::text));
        return settlements.stream()
                .map(Settlement::delivery)
                .filter(delivery -> names.contains(tokenOf(delivery) + "/" + delivery.id()))
                .collect(Collectors.toSet());
    }

    private static void markSuperseded(Set<String> ids, List<Settlement> settlements) {
        for (Settlement settled : settlements) {
            if (ids.contains(settled.delivery().id())) {
                ((QueueDelivery) settled.delivery()).markSuperseded();
            }
        }
    }

    private void report(List<String> found) {
        List<String> known = misfits;
        if (!found.equals(known)) {
            misfits = found;
            found.stream()
                    .filter(misfit -> !known.contains(misfit))
                    .forEach(misfit -> LOG.error("Queue '{}' passes over a plain key. {}", name(), misfit));
        }
    }

    @Override
    public CompletableFuture<List<Delivery>> renew(Holder holder, List<Delivery> held) {
        List<String> tokens = held.stream()
                .map(PartitionFeed::tokenOf)
                .distinct()
                .map(String::valueOf)
                .toList();
        Json args = new Json().put("claims", tokens).put("lease", holder.lease());
        return redis.sendRenewal(partition.request("renew", args), holder.lease())
                .thenApply(reply -> {
                    Set<Long> gone = new HashSet<>(reply.ok().array().rest(Reply::number));
                    Set<String> cancelled = new HashSet<>(reply.array().rest(Reply::text));
                    held.stream()
                            .filter(delivery -> cancelled.contains(delivery.id()))
                            .forEach(delivery -> ((QueueDelivery) delivery).markCancelled());
                    return held.stream()
                            .filter(delivery -> gone.contains(tokenOf(delivery)))
                            .toList();
                });
    }

    @Override
    public boolean extend(Delivery delivery, Duration lease) {
        Json args = new Json()
                .put("claim", Long.toString(tokenOf(delivery)))
                .put("id", delivery.id())
                .put("lease", lease);
        Reply reply = partition.callNumbered("extend", args);
        if (reply.is("LEASE_LOST")) {
            return false;
        }
        ((QueueDelivery) delivery).moveTo(reply.ok().number());
        if (reply.flag()) {
            ((QueueDelivery) delivery).markCancelled();
        }
        return true;
    }

    CompletableFuture<Reply> sendProgress(QueueDelivery delivery, Json report) {
        report.put("claim", Long.toString(delivery.token())).put("id", delivery.id());
        return redis.send(partition.request("progress", report).incidental(), redis.retryDeadline());
    }

    Payloads payloads() {
        return partition.payloads();
    }

    @Override
    public CompletableFuture<Rescue> rescue(RetryDeadline deadline) {
        return rescueAndTick(deadline).thenCompose(rescue -> {
            if (plainList().flatMap(PlainKeys.PlainList::adoptAfter).isEmpty()) {
                return CompletableFuture.completedFuture(rescue);
            }
            return partition
                    .send("adopt", new Json().put("salt", JobRecord.newSalt()), deadline)
                    .thenApply(adoption -> orSooner(rescue, readPass(adoption).again()));
        });
    }

    /** A worker whose slots are all busy makes no exchange, so this pass must see to the schedules too. */
    private CompletableFuture<Rescue> rescueAndTick(RetryDeadline deadline) {
        return partition.send("rescue", new Json(), deadline).thenCompose(reply -> {
            Rescue rescue = readPass(reply);
            return ticker.runIfDue(reply.waitTime()).thenApply(nextTickIn -> orSooner(rescue, nextTickIn));
        });
    }

    private static Rescue readPass(Reply reply) {
        return new Rescue((int) reply.ok().number(), reply.waitTime());
    }

    private static Rescue orSooner(Rescue rescue, Optional<Duration> again) {
        return new Rescue(rescue.rescued(), Durations.sooner(rescue.again(), again));
    }

    @Override
    public Watch watch(Runnable wake) {
        WakeChannels.Subscription subscription = redis.subscribe(partition.channel(), wake);
        BlockingRead pushes = redis.blockingRead(wake);
        return new Watch() {
            @Override
            public boolean arm() {
                if (heldBack) {
                    // Items in the plain keys are no reason to look, and a wait for one would end at once.
                    return subscription.isAllowed();
                }
                // A list of the wrong type would fail the read, or end it at once and for ever.
                Optional<String> list = plainList()
                        .filter(usable -> misfits.isEmpty())
                        .map(usable -> usable.keys().get(0));
                // Moving the tail onto the tail waits for an item and changes nothing. Sorted sets have no such wait.
                String seconds = Long.toString(BlockingRead.BLOCK.toSeconds());
                list.ifPresent(key -> pushes.start(Request.read("BLMOVE", key, key, "RIGHT", "RIGHT", seconds)));
                boolean polled = list.isEmpty()
                        && partition.intake().filter(intake -> !intake.split()).isPresent();
                return subscription.isAllowed() && !polled;
            }

            @Override
            public void close() {
                subscription.close();
                pushes.close();
            }
        };
    }

    private Optional<PlainKeys.PlainList> plainList() {
        return partition.intake().flatMap(Intake::list);
    }

    private static long tokenOf(Delivery delivery) {
        return ((QueueDelivery) delivery).token();
    }
}
