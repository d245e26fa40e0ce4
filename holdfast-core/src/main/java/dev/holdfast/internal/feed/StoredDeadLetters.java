package dev.holdfast.internal.feed;

import static java.util.Objects.requireNonNull;

import dev.holdfast.admin.DeadLetter;
import dev.holdfast.internal.redis.Reply;
import dev.holdfast.internal.util.Json;
import dev.holdfast.internal.util.Pages;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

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

    @Override
    public final long count() {
        return read(new Json()).number();
    }

    @Override
    public final Stream<DeadLetter> stream() {
        String newest = newestPosition();
        return Pages.stream(
                "", after -> page(new Json().put("upTo", newest).put("after", after.isEmpty() ? null : after)));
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
    public final long retry(Collection<String> ids) {
        return changeEach("dead_retry", ids);
    }

    @Override
    protected final long retryUnread(LongConsumer progress) {
        return changeAll("dead_retry", progress);
    }

    @Override
    public final long purge(Collection<String> ids) {
        return changeEach("dead_purge", ids);
    }

    @Override
    protected final long purgeUnread(LongConsumer progress) {
        return changeAll("dead_purge", progress);
    }

    private String newestPosition() {
        Reply totals = read(new Json());
        totals.number();
        return totals.text();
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

    private long changeEach(String script, Collection<String> ids) {
        List<String> distinct = ids.stream().distinct().toList();
        long changed = 0;
        int from = 0;
        while (from < distinct.size()) {
            List<String> some = distinct.subList(from, Math.min(from + IDS_PER_CALL, distinct.size()));
            Reply reply = change(script, new Json().put("ids", some));
            changed += reply.number();
            // Large payloads make a call stop early. One that gets through none has found no dead letters at all.
            int seen = (int) reply.number();
            from = seen == 0 ? distinct.size() : from + seen;
        }
        return changed;
    }

    private long changeAll(String script, LongConsumer progress) {
        // A retried job that dies again is past this position, so the loop ends.
        String newest = newestPosition();
        long changed = 0;
        while (true) {
            long step = change(script, new Json().put("upTo", newest)).number();
            if (step == 0) {
                return changed;
            }
            changed += step;
            progress.accept(changed);
        }
    }
}
