package dev.holdfast.internal.topic;

import dev.holdfast.admin.PendingEntries;
import dev.holdfast.admin.PendingEntry;
import dev.holdfast.admin.PendingSummary;
import dev.holdfast.internal.redis.Reply;
import dev.holdfast.internal.redis.Request;
import dev.holdfast.internal.store.ScriptRunner;
import dev.holdfast.internal.util.Json;
import dev.holdfast.internal.util.Limits;
import dev.holdfast.internal.util.Pages;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The pending list of a group. */
final class PendingList implements PendingEntries {
    private static final int PAGE = 500;

    private final ScriptRunner scripts;
    private final String group;

    PendingList(ScriptRunner scripts, String group) {
        this.scripts = scripts;
        this.group = group;
    }

    @Override
    public PendingSummary summary() {
        Reply reply = xpending(List.of());
        reply.number();
        String lowest = reply.textOrNull();
        String highest = reply.textOrNull();
        Map<String, Long> byConsumer = new HashMap<>();
        reply.array().rest(Reply::array).forEach(row -> byConsumer.put(row.text(), row.number()));
        return new PendingSummary(lowest, highest, byConsumer);
    }

    @Override
    public Stream<PendingEntry> stream(Duration minIdle) {
        return stream(minIdle, List.of());
    }

    @Override
    public Stream<PendingEntry> stream(Duration minIdle, String consumer) {
        return stream(minIdle, List.of(consumer));
    }

    /** Filters by idle time here, since Redis' own filter scans the whole list in one call when little matches. */
    private Stream<PendingEntry> stream(Duration minIdle, List<String> consumer) {
        Limits.notNegative("minIdle", minIdle);
        return Pages.stream("-", from -> page(from, consumer))
                .filter(entry -> entry.idle().compareTo(minIdle) >= 0);
    }

    private Pages.Page<PendingEntry> page(String from, List<String> consumer) {
        List<String> range = new ArrayList<>(List.of(from, "+", Integer.toString(PAGE)));
        range.addAll(consumer);
        List<PendingEntry> entries = xpending(range).rest(Reply::array).stream()
                .map(row -> new PendingEntry(row.text(), row.text(), Duration.ofMillis(row.number()), row.number()))
                .toList();
        return new Pages.Page<>(
                entries,
                entries.size() < PAGE ? null : "(" + entries.get(PAGE - 1).id());
    }

    @Override
    public List<String> claim(String consumer, Duration minIdle, Collection<String> ids) {
        Limits.name("consumer name", consumer);
        Limits.notNegative("minIdle", minIdle);
        List<String> whole = ids.stream()
                .map(Limits::entryId)
                .map(id -> id.contains("-") ? id : id + "-0")
                .distinct()
                .toList();
        List<String> moved = new ArrayList<>();
        for (List<String> some : Pages.split(whole, PAGE)) {
            Json args = new Json().put("ids", some).put("to", consumer).put("minIdle", minIdle);
            moved.addAll(scripts.call(GroupScripts.CLAIM, args).ok().array().rest(Reply::text));
        }
        return moved;
    }

    private Reply xpending(List<String> range) {
        Stream<String> arguments = Stream.concat(Stream.of(scripts.key("stream"), group), range.stream());
        return scripts.redis().call(Request.read("XPENDING", arguments.toArray(String[]::new)));
    }
}
