package dev.holdfast.internal.store;

import static java.util.Objects.requireNonNull;

import dev.holdfast.admin.CauseGroup;
import dev.holdfast.admin.CauseSummary;
import dev.holdfast.admin.DeadLetter;
import dev.holdfast.admin.DeadLetters;
import dev.holdfast.admin.Snapshot;
import dev.holdfast.admin.SweepOptions;
import dev.holdfast.internal.redis.Reply;
import dev.holdfast.internal.util.Json;
import dev.holdfast.internal.util.Limits;
import dev.holdfast.internal.util.Pages;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The dead letters of a queue or a group. They lie in parts: one for each partition of a queue, or the only one of a
 * group. Within its part each letter has a position, which grows with its time of death, and a snapshot holds the
 * newest position of each part.
 */
public abstract class StoredDeadLetters implements DeadLetters {
    private static final int IDS_PER_CALL = 500;
    private static final int MOST_GROUPED = 1_000;
    private static final int MOST_GROUPED_BYTES = 8 * Limits.MIB;

    /** Of two that died in the same millisecond in different parts, the one that arrived first comes first. */
    private static final Comparator<DeadLetter> OLDEST_FIRST =
            Comparator.comparing(DeadLetter::lastFailedAt).thenComparing(DeadLetter::id);

    /** One part, with its place among a snapshot's positions. */
    public record Part(int index, ScriptRunner scripts) {}

    private final ScriptSpec read;
    private final ScriptSpec retry;
    private final ScriptSpec purge;

    /** Takes three scripts, whose arguments and replies are the same for queues and groups. */
    protected StoredDeadLetters(ScriptSpec read, ScriptSpec retry, ScriptSpec purge) {
        this.read = read;
        this.retry = retry;
        this.purge = purge;
    }

    protected abstract List<Part> parts();

    /** Returns the parts that a snapshot has a position for, or throws if it is of another kind of source. */
    protected abstract List<Part> partsOf(Snapshot snapshot);

    /** Sorts ids by the part that would hold them, leaving out those that none would. */
    protected abstract Map<Part, List<String>> byPart(List<String> ids);

    /** Parses one letter of a page, whose position has already been read. */
    protected abstract DeadLetter parse(Reply letter);

    @Override
    public final long count() {
        return snapshot().count();
    }

    @Override
    public final Snapshot snapshot() {
        long count = 0;
        List<String> positions = new ArrayList<>();
        for (Part part : parts()) {
            Reply totals = part.scripts().call(read, new Json()).ok();
            count += totals.number();
            positions.add(totals.text());
        }
        return new Snapshot(count, positions);
    }

    @Override
    public final Stream<DeadLetter> streamWithin(Snapshot snapshot) {
        List<Stream<DeadLetter>> streams = partsOf(snapshot).stream()
                .map(part -> Pages.stream(
                        "", after -> page(part, within(snapshot, part).put("after", after.isEmpty() ? null : after))))
                .toList();
        return Pages.merge(streams, OLDEST_FIRST).limit(snapshot.count());
    }

    @Override
    public final Stream<DeadLetter> newestFirst() {
        List<Stream<DeadLetter>> streams = parts().stream()
                .map(part -> Pages.stream("", before -> page(part, new Json().put("before", before))))
                .toList();
        return Pages.merge(streams, OLDEST_FIRST.reversed());
    }

    @Override
    public final Optional<DeadLetter> find(String id) {
        return byPart(List.of(requireNonNull(id, "id"))).keySet().stream()
                .flatMap(part -> page(part, new Json().put("id", id)).items().stream())
                .findFirst();
    }

    @Override
    public final CauseSummary byCause() {
        Map<String, List<DeadLetter>> groups = new LinkedHashMap<>();
        int examined = 0;
        long bytes = 0;
        Iterator<DeadLetter> rest = newestFirst().iterator();
        for (; examined < MOST_GROUPED && bytes < MOST_GROUPED_BYTES && rest.hasNext(); examined++) {
            DeadLetter letter = rest.next();
            groups.computeIfAbsent(letter.cause(), cause -> new ArrayList<>()).add(letter);
            bytes += letter.payload().length;
        }
        boolean ranOut = examined < MOST_GROUPED && bytes < MOST_GROUPED_BYTES;
        return new CauseSummary(
                groups.values().stream()
                        .sorted(Comparator.comparingInt(letters -> -letters.size()))
                        .map(CauseGroup::new)
                        .toList(),
                ranOut ? examined : Math.max(count(), examined));
    }

    @Override
    public final long retry(Collection<String> ids) {
        return changeEach(retry, ids, null);
    }

    @Override
    public final long retryAll(SweepOptions options) {
        return sweep(retry, options);
    }

    @Override
    public final long purge(Collection<String> ids) {
        return changeEach(purge, ids, null);
    }

    @Override
    public final long purgeAll(SweepOptions options) {
        return sweep(purge, options);
    }

    private long sweep(ScriptSpec change, SweepOptions options) {
        Snapshot snapshot = options.within().orElseGet(this::snapshot);
        if (options.filter().isEmpty() && options.rate().isEmpty()) {
            return changeAll(change, snapshot, options.progress());
        }
        // Between its reading and its turn, a job may be retried by someone else and die of another cause.
        return new Sweep(options).run(streamWithin(snapshot), ids -> changeEach(change, ids, snapshot));
    }

    /** Changes those that have these ids, and returns how many. With a snapshot, one that has died since is skipped. */
    private long changeEach(ScriptSpec change, Collection<String> ids, @Nullable Snapshot snapshot) {
        long changed = 0;
        for (Map.Entry<Part, List<String>> found :
                byPart(ids.stream().distinct().toList()).entrySet()) {
            Part part = found.getKey();
            List<String> its = found.getValue();
            for (int from = 0; from < its.size(); ) {
                List<String> some = its.subList(from, Math.min(from + IDS_PER_CALL, its.size()));
                Reply reply = part.scripts().call(change, within(snapshot, part).put("ids", some));
                changed += reply.ok().number();
                // Large payloads make a call stop early. One that gets through none has found no dead letters at all.
                int seen = (int) reply.number();
                from = seen == 0 ? its.size() : from + seen;
            }
        }
        return changed;
    }

    /** Changes all those of a snapshot without reading them, and returns how many. */
    private long changeAll(ScriptSpec change, Snapshot snapshot, LongConsumer progress) {
        long changed = 0;
        for (Part part : partsOf(snapshot)) {
            while (changed < snapshot.count()) {
                Json args = within(snapshot, part).put("most", Math.min(snapshot.count() - changed, IDS_PER_CALL));
                long more = part.scripts().call(change, args).ok().number();
                if (more == 0) {
                    break;
                }
                changed += more;
                progress.accept(changed);
            }
        }
        return changed;
    }

    private static Json within(@Nullable Snapshot snapshot, Part part) {
        return new Json()
                .put("upTo", snapshot == null ? null : snapshot.positions().get(part.index()));
    }

    private Pages.Page<DeadLetter> page(Part part, Json args) {
        Reply reply = part.scripts().call(read, args).ok();
        reply.number();
        reply.text();
        List<DeadLetter> letters = new ArrayList<>();
        String last = null;
        for (Reply letter : reply.array().rest(Reply::array)) {
            last = letter.text();
            letters.add(parse(letter));
        }
        return new Pages.Page<>(letters, last);
    }
}
