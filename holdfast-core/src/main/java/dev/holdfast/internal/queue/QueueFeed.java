package dev.holdfast.internal.queue;

import dev.holdfast.HoldfastException;
import dev.holdfast.PlainKeys;
import dev.holdfast.internal.feed.Delivery;
import dev.holdfast.internal.feed.ExtensibleFeed;
import dev.holdfast.internal.feed.Note;
import dev.holdfast.internal.redis.BlockingRead;
import dev.holdfast.internal.redis.Patience;
import dev.holdfast.internal.redis.Redis;
import dev.holdfast.internal.redis.Reply;
import dev.holdfast.internal.redis.Request;
import dev.holdfast.internal.redis.Signals;
import dev.holdfast.internal.util.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A queue as the runtime sees it. */
final class QueueFeed implements ExtensibleFeed {
    private static final Logger LOG = LoggerFactory.getLogger(QueueFeed.class);

    private final Redis redis;
    private final QueueScripts scripts;

    /** The plain keys that had the wrong type at the last exchange, so that each is reported once. */
    private volatile List<String> misfits = List.of();

    QueueFeed(Redis redis, QueueScripts scripts) {
        this.redis = redis;
        this.scripts = scripts;
    }

    @Override
    public String name() {
        return scripts.name();
    }

    @Override
    public String identity() {
        return scripts.channel();
    }

    @Override
    public CompletableFuture<Batch> exchange(
            Holder holder, List<Settlement> settlements, Demand demand, Patience patience) {
        Json args = new Json()
                .put("settle", byClaim(settlements))
                .put("want", demand.jobs())
                .put("idle", demand.idle())
                .put("holder", holder.name())
                .put("lease", holder.lease())
                .put("renewed", holder.renews())
                .put("salt", JobRecord.newSalt());
        return scripts.sendNumbered("exchange", args, List.of(), patience)
                .thenApply(reply -> batch(reply.ok(), settlements));
    }

    @Override
    public CompletableFuture<?> check(Holder holder, Patience patience) {
        // A queue goes on without some of its plain keys, but a worker that can use none is surely a mistake.
        return scripts.send("stats", new Json(), List.of(), patience).thenCompose(reply -> {
            List<String> found = misfitsIn(reply.ok());
            if (!found.isEmpty()
                    && found.size()
                            >= scripts.knownPlainKeys()
                                    .map(plain -> plain.keys().size())
                                    .orElse(0)) {
                throw new HoldfastException(found.get(0));
            }
            return exchange(holder, List.of(), Demand.NOTHING, patience);
        });
    }

    /** Returns a message for each plain key of the wrong type, given a reply of {@code stats.lua}. */
    static List<String> misfitsIn(Reply stats) {
        stats.array();
        stats.number();
        return stats.array().rest(misfit -> misfit.array().wrongType());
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
        boolean suspectsWaiting = reply.flag();
        report(reply.array().rest(misfit -> misfit.array().wrongType()));
        QueueDelivery.Claimed claimed = new QueueDelivery.Claimed(name(), reply.number(), now);
        boolean alone = reply.flag();

        String ids = reply.text();
        Reply records = reply.array();
        Reply notes = reply.array();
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
        return new Batch(deliveries, refused, alone, suspectsWaiting, nextJobIn);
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
                .map(QueueFeed::tokenOf)
                .distinct()
                .map(String::valueOf)
                .toList();
        Json args = new Json().put("claims", tokens).put("lease", holder.lease());
        return redis.sendRenewal(scripts.request("renew", args), holder.lease()).thenApply(reply -> {
            Set<Long> gone = new HashSet<>(reply.ok().array().rest(Reply::number));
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
        Reply reply = scripts.callNumbered("extend", args);
        if (reply.is("LEASE_LOST")) {
            return false;
        }
        ((QueueDelivery) delivery).moveTo(reply.ok().number());
        return true;
    }

    @Override
    public CompletableFuture<Rescue> rescue(Patience patience) {
        return pass("rescue", new Json(), patience).thenCompose(rescue -> {
            if (plainList().flatMap(PlainKeys.PlainList::adoptAfter).isEmpty()) {
                return CompletableFuture.completedFuture(rescue);
            }
            return pass("adopt", new Json().put("salt", JobRecord.newSalt()), patience)
                    .thenApply(adoption -> new Rescue(
                            rescue.rescued(),
                            Stream.concat(rescue.again().stream(), adoption.again().stream())
                                    .min(Comparator.naturalOrder())));
        });
    }

    private CompletableFuture<Rescue> pass(String script, Json args, Patience patience) {
        return scripts.send(script, args, List.of(), patience)
                .thenApply(reply -> new Rescue((int) reply.ok().number(), reply.waitTime()));
    }

    @Override
    public Watch watch(Runnable wake) {
        Signals.Subscription subscription = redis.subscribe(scripts.channel(), wake);
        BlockingRead pushes = redis.blockingRead(wake);
        return new Watch() {
            @Override
            public boolean arm() {
                // A list of the wrong type would fail the read, or end it at once and for ever.
                Optional<String> list = plainList()
                        .filter(usable -> misfits.isEmpty())
                        .map(usable -> usable.keys().get(0));
                // Moving the tail onto the tail waits for an item and changes nothing. Sorted sets have no such wait.
                String seconds = Long.toString(BlockingRead.BLOCK.toSeconds());
                list.ifPresent(key -> pushes.start(Request.read("BLMOVE", key, key, "RIGHT", "RIGHT", seconds)));
                return subscription.isAllowed()
                        && (list.isPresent() || scripts.knownPlainKeys().isEmpty());
            }

            @Override
            public void close() {
                subscription.close();
                pushes.close();
            }
        };
    }

    private Optional<PlainKeys.PlainList> plainList() {
        return scripts.knownPlainKeys()
                .filter(PlainKeys.PlainList.class::isInstance)
                .map(PlainKeys.PlainList.class::cast);
    }

    private static long tokenOf(Delivery delivery) {
        return ((QueueDelivery) delivery).token();
    }
}
