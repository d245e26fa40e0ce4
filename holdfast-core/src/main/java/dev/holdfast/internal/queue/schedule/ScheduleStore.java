package dev.holdfast.internal.queue.schedule;

import dev.holdfast.Schedule;
import dev.holdfast.admin.ScheduleInfo;
import dev.holdfast.internal.redis.Reply;
import dev.holdfast.internal.redis.RetryDeadline;
import dev.holdfast.internal.util.Futures;
import dev.holdfast.internal.util.Json;
import dev.holdfast.internal.util.Pages;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The schedules of one queue. A tick and its job are one script, so each schedule is kept in the partition that its job
 * belongs to: that of its key, or else the home.
 */
public final class ScheduleStore {
    /** How long a schedule that is being moved stays still. If the mover dies, it then goes on where it was. */
    private static final Duration TIME_TO_MOVE = Duration.ofSeconds(30);

    /** A schedule as one partition has it. */
    private record Copy(SchedulePartition partition, ScheduleEntry entry) {
        static final Comparator<Copy> OLDEST_FIRST =
                Comparator.comparingLong(copy -> copy.entry().version());
    }

    private record Listed(long version, ScheduleInfo info) {}

    private final Supplier<List<SchedulePartition>> partitions;

    /** Creates a store, where {@code partitions} gives the partitions that may hold a schedule, always in one order. */
    public ScheduleStore(Supplier<List<SchedulePartition>> partitions) {
        this.partitions = partitions;
    }

    /**
     * Stores a schedule in a partition. A new key may have led it away from another, and no script spans two. So the
     * old copy is held still, the new one takes over its next tick, and only then is the old one removed.
     */
    public ScheduleInfo put(String name, Schedule schedule, JobTemplate template, SchedulePartition target) {
        return put(name, schedule, template, target, null);
    }

    ScheduleInfo put(
            String name, Schedule schedule, JobTemplate template, SchedulePartition target, Declaration.@Nullable Lease lease) {
        Json hold = named(name).put("time", TIME_TO_MOVE);
        Optional<ScheduleEntry> earlier = Futures.awaitAll(partitions.get().stream()
                        .filter(partition -> partition.index() != target.index())
                        .map(partition -> partition.scripts()
                                .send(ScheduleScripts.HOLD, hold)
                                .thenApply(reply -> copy(partition, name, reply.ok()))))
                .stream()
                .flatMap(Optional::stream)
                .max(Copy.OLDEST_FIRST)
                .map(Copy::entry);
        Instant now =
                Instant.ofEpochMilli(Futures.await(read(target, named(name))).number());
        Json entry = ScheduleEntry.write(schedule, template, now);
        Json args = named(name)
                .put("entry", entry)
                .put("earlier", earlier.map(ScheduleEntry::stored).orElse(null));
        if (lease != null) {
            entry.put("definition", lease.definition()).put("keepFor", Declaration.KEEP_FOR);
            args.put("declarer", lease.declarer()).put("lease", lease.length());
        }
        Reply stored = put(target, args, template);
        removeAllButNewest(name);
        return new ScheduleEntry(name, stored.text()).toInfo(template.record(), now);
    }

    static Reply put(SchedulePartition partition, Json args, JobTemplate template) {
        RetryDeadline deadline = partition.scripts().redis().retryDeadline();
        return Futures.await(partition.scripts().send(ScheduleScripts.PUT, args, List.of(template.record()), deadline))
                .ok();
    }

    /** Of two puts that race into different partitions, the later to look sees both, and all agree on the newest. */
    private void removeAllButNewest(String name) {
        List<SchedulePartition> all = partitions.get();
        if (all.size() == 1) {
            return;
        }
        List<Copy> copies = copies(name, all).sorted(Copy.OLDEST_FIRST).toList();
        Futures.awaitAll(copies.stream()
                .limit(Math.max(copies.size() - 1, 0))
                .map(old -> remove(
                        old.partition(),
                        named(name).put("version", Long.toString(old.entry().version())))));
    }

    /** Returns whether a put with a key has taken a name to another partition. */
    boolean isElsewhere(String name, SchedulePartition home) {
        return copies(name, partitions.get()).anyMatch(copy -> copy.partition().index() != home.index());
    }

    private Stream<Copy> copies(String name, List<SchedulePartition> among) {
        return Futures.awaitAll(among.stream()
                        .map(partition -> read(partition, named(name)).thenApply(reply -> {
                            reply.number();
                            return copy(partition, name, reply);
                        })))
                .stream()
                .flatMap(Optional::stream);
    }

    public boolean remove(String name) {
        return Futures.awaitAll(partitions.get().stream().map(partition -> remove(partition, named(name))))
                .contains(true);
    }

    public void removeUnlessDeclared(String name) {
        Futures.awaitAll(partitions.get().stream()
                .map(partition -> remove(partition, named(name).put("unlessDeclared", true))));
    }

    private CompletableFuture<Boolean> remove(SchedulePartition partition, Json args) {
        return partition.scripts()
                .send(ScheduleScripts.REMOVE, args)
                .thenApply(reply -> reply.ok().flag());
    }

    public List<ScheduleInfo> list() {
        Map<String, Listed> byName = new TreeMap<>();
        BinaryOperator<Listed> newer = BinaryOperator.maxBy(Comparator.comparingLong(Listed::version));
        partitions.get().stream()
                .flatMap(this::list)
                .forEach(listed -> byName.merge(listed.info().name(), listed, newer));
        return byName.values().stream().map(Listed::info).toList();
    }

    /** Each template has a call of its own, since any of them may be as large as a call can be. */
    private Stream<Listed> list(SchedulePartition partition) {
        return Pages.stream("0", cursor -> {
            Reply page = partition.scripts().call(ScheduleScripts.NAMES, new Json().put("cursor", cursor));
            String next = page.ok().text();
            List<Optional<Listed>> found =
                    Futures.awaitAll(page.array().rest(Reply::text).stream().map(name -> find(partition, name)));
            return new Pages.Page<>(found.stream().flatMap(Optional::stream).toList(), next.equals("0") ? null : next);
        });
    }

    private CompletableFuture<Optional<Listed>> find(SchedulePartition partition, String name) {
        return read(partition, named(name).put("template", true)).thenApply(reply -> {
            Instant now = Instant.ofEpochMilli(reply.number());
            return copy(partition, name, reply)
                    .map(Copy::entry)
                    .filter(entry -> !entry.isExpired(now))
                    .flatMap(entry -> Optional.ofNullable(reply.bytesOrNull())
                            .map(template -> new Listed(entry.version(), entry.toInfo(template, now))));
        });
    }

    public int fireDue() {
        return partitions.get().stream().mapToInt(partition -> new ScheduleRunner(partition).fireDue()).sum();
    }

    private CompletableFuture<Reply> read(SchedulePartition partition, Json args) {
        return partition.scripts().send(ScheduleScripts.READ, args).thenApply(Reply::ok);
    }

    private static Optional<Copy> copy(SchedulePartition partition, String name, Reply reply) {
        return Optional.ofNullable(reply.textOrNull()).map(stored -> new Copy(partition, new ScheduleEntry(name, stored)));
    }

    private static Json named(String name) {
        return new Json().put("name", name);
    }
}
