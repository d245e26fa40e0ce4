package dev.holdfast.internal.store;

import static java.util.Objects.requireNonNull;

import dev.holdfast.admin.DeadLetter;
import dev.holdfast.admin.Snapshot;
import dev.holdfast.internal.redis.Reply;
import dev.holdfast.internal.util.Json;
import dev.holdfast.internal.util.Pages;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The dead letters of a queue or a group, in terms of three scripts that both have: {@code dead_read}, {@code
 * dead_retry} and {@code dead_purge}. Each letter has a position, which grows with its time of death.
 */
public abstract class StoredDeadLetters extends AbstractDeadLetters {
    private static final int IDS_PER_CALL = 500;

    /** Runs {@code dead_read}, and returns its reply after the outcome. */
    protected abstract Reply read(Json args);

    /** Runs {@code dead_retry} or {@code dead_purge} as a numbered call, and returns its reply after the outcome. */
    protected abstract Reply change(String script, Json args);

    /** Parses one letter of {@code dead_read}'s reply, whose position has already been read. */
    protected abstract DeadLetter parse(Reply letter);

    /** Returns the position of the newest letter of a snapshot. */
    protected String positionIn(Snapshot snapshot) {
        return snapshot.positions().get(0);
    }

    @Override
    public final long count() {
        return read(new Json()).number();
    }

    @Override
    public final Snapshot snapshot() {
        Reply totals = read(new Json());
        return new Snapshot(totals.number(), List.of(totals.text()));
    }

    @Override
    public final Stream<DeadLetter> streamWithin(Snapshot snapshot) {
        String newest = positionIn(snapshot);
        return Pages.stream(
                        "", after -> page(new Json().put("upTo", newest).put("after", after.isEmpty() ? null : after)))
                .limit(snapshot.count());
    }

    @Override
    public final Stream<DeadLetter> newestFirst() {
        return Pages.stream("", before -> page(new Json().put("before", before)));
    }

    @Override
    public final Optional<DeadLetter> find(String id) {
        return page(new Json().put("id", requireNonNull(id, "id"))).items().stream()
                .findFirst();
    }

    @Override
    public final long changeEach(Change change, Collection<String> ids, @Nullable Snapshot snapshot) {
        String newest = snapshot == null ? null : positionIn(snapshot);
        List<String> distinct = ids.stream().distinct().toList();
        long changed = 0;
        int from = 0;
        while (from < distinct.size()) {
            List<String> some = distinct.subList(from, Math.min(from + IDS_PER_CALL, distinct.size()));
            Reply reply = change(scriptOf(change), new Json().put("ids", some).put("upTo", newest));
            changed += reply.number();
            // Large payloads make a call stop early. One that gets through none has found no dead letters at all.
            int seen = (int) reply.number();
            from = seen == 0 ? distinct.size() : from + seen;
        }
        return changed;
    }

    @Override
    public final long changeAll(Change change, Snapshot snapshot, LongConsumer progress) {
        long changed = 0;
        while (changed < snapshot.count()) {
            Json args = new Json()
                    .put("upTo", positionIn(snapshot))
                    .put("most", Math.min(snapshot.count() - changed, IDS_PER_CALL));
            long step = change(scriptOf(change), args).number();
            if (step == 0) {
                break;
            }
            changed += step;
            progress.accept(changed);
        }
        return changed;
    }

    private static String scriptOf(Change change) {
        return change == Change.RETRY ? "dead_retry" : "dead_purge";
    }

    private Pages.Page<DeadLetter> page(Json args) {
        Reply reply = read(args);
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
