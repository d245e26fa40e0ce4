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
    private record Copy(Host host, Entry entry) {
        static final Comparator<Copy> OLDEST_FIRST =
                Comparator.comparingLong(copy -> copy.entry().version());
    }

    private record Listed(long version, ScheduleInfo info) {}

    private final Supplier<List<Host>> hosts;

    /** Creates a store, where {@code hosts} gives the partitions that may hold a schedule, always in one order. */
    public ScheduleStore(Supplier<List<Host>> hosts) {
        this.hosts = hosts;
    }

    /**
     * Stores a schedule in a partition. A new key may have led it away from another, and no script spans two. So the
     * old copy is held still, the new one takes over its next tick, and only then is the old one removed.
     */
    public ScheduleInfo put(String name, Schedule schedule, Template template, Host target) {
        return put(name, schedule, template, target, null);
    }

    ScheduleInfo put(
            String name, Schedule schedule, Template template, Host target, Declaration.@Nullable Lease lease) {
        Json hold = named(name).put("time", TIME_TO_MOVE);
        Optional<Entry> earlier = Futures.awaitAll(hosts.get().stream()
                        .filter(host -> host.index() != target.index())
                        .map(host -> host.scripts()
                                .send(ScheduleScripts.HOLD, hold)
                                .thenApply(reply -> copy(host, name, reply.ok()))))
                .stream()
                .flatMap(Optional::stream)
                .max(Copy.OLDEST_FIRST)
                .map(Copy::entry);
        Instant now =
                Instant.ofEpochMilli(Futures.await(read(target, named(name))).number());
        Json entry = Entry.write(schedule, template, now);
        Json args = named(name)
                .put("entry", entry)
                .put("earlier", earlier.map(Entry::stored).orElse(null));
        if (lease != null) {
            entry.put("definition", lease.definition()).put("keepFor", Declaration.KEEP_FOR);
            args.put("declarer", lease.declarer()).put("lease", lease.length());
        }
        Reply stored = put(target, args, template);
        removeAllButNewest(name);
        return new Entry(name, stored.text()).toInfo(template.record(), now);
    }

    static Reply put(Host host, Json args, Template template) {
        RetryDeadline deadline = host.scripts().redis().retryDeadline();
        return Futures.await(host.scripts().send(ScheduleScripts.PUT, args, List.of(template.record()), deadline))
                .ok();
    }

    /** Of two puts that race into different partitions, the later to look sees both, and all agree on the newest. */
    private void removeAllButNewest(String name) {
        List<Host> all = hosts.get();
        if (all.size() == 1) {
            return;
        }
        List<Copy> copies = copies(name, all).sorted(Copy.OLDEST_FIRST).toList();
        Futures.awaitAll(copies.stream()
                .limit(Math.max(copies.size() - 1, 0))
                .map(old -> remove(
                        old.host(),
                        named(name).put("version", Long.toString(old.entry().version())))));
    }

    /** Returns whether a put with a key has taken a name to another partition. */
    boolean isElsewhere(String name, Host home) {
        return copies(name, hosts.get()).anyMatch(copy -> copy.host().index() != home.index());
    }

    private Stream<Copy> copies(String name, List<Host> among) {
        return Futures.awaitAll(among.stream()
                        .map(host -> read(host, named(name)).thenApply(reply -> {
                            reply.number();
                            return copy(host, name, reply);
                        })))
                .stream()
                .flatMap(Optional::stream);
    }

    public boolean remove(String name) {
        return Futures.awaitAll(hosts.get().stream().map(host -> remove(host, named(name))))
                .contains(true);
    }

    public void removeUnlessDeclared(String name) {
        Futures.awaitAll(hosts.get().stream()
                .map(host -> remove(host, named(name).put("unlessDeclared", true))));
    }

    private CompletableFuture<Boolean> remove(Host host, Json args) {
        return host.scripts()
                .send(ScheduleScripts.REMOVE, args)
                .thenApply(reply -> reply.ok().flag());
    }

    public List<ScheduleInfo> list() {
        Map<String, Listed> byName = new TreeMap<>();
        BinaryOperator<Listed> newer = BinaryOperator.maxBy(Comparator.comparingLong(Listed::version));
        hosts.get().stream()
                .flatMap(this::list)
                .forEach(listed -> byName.merge(listed.info().name(), listed, newer));
        return byName.values().stream().map(Listed::info).toList();
    }

    /** Each template has a call of its own, since any of them may be as large as a call can be. */
    private Stream<Listed> list(Host host) {
        return Pages.stream("0", cursor -> {
            Reply page = host.scripts().call(ScheduleScripts.NAMES, new Json().put("cursor", cursor));
            String next = page.ok().text();
            List<Optional<Listed>> found =
                    Futures.awaitAll(page.array().rest(Reply::text).stream().map(name -> find(host, name)));
            return new Pages.Page<>(found.stream().flatMap(Optional::stream).toList(), next.equals("0") ? null : next);
        });
    }

    private CompletableFuture<Optional<Listed>> find(Host host, String name) {
        return read(host, named(name).put("template", true)).thenApply(reply -> {
            Instant now = Instant.ofEpochMilli(reply.number());
            return copy(host, name, reply)
                    .map(Copy::entry)
                    .filter(entry -> !entry.isExpired(now))
                    .flatMap(entry -> Optional.ofNullable(reply.bytesOrNull())
                            .map(template -> new Listed(entry.version(), entry.toInfo(template, now))));
        });
    }

    public int fireDue() {
        return hosts.get().stream().mapToInt(host -> new Ticker(host).fireDue()).sum();
    }

    private CompletableFuture<Reply> read(Host host, Json args) {
        return host.scripts().send(ScheduleScripts.READ, args).thenApply(Reply::ok);
    }

    private static Optional<Copy> copy(Host host, String name, Reply reply) {
        return Optional.ofNullable(reply.textOrNull()).map(stored -> new Copy(host, new Entry(name, stored)));
    }

    private static Json named(String name) {
        return new Json().put("name", name);
    }
}
