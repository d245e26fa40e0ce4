package dev.holdfast.internal.store;

import dev.holdfast.admin.CauseGroup;
import dev.holdfast.admin.CauseSummary;
import dev.holdfast.admin.DeadLetter;
import dev.holdfast.admin.DeadLetters;
import dev.holdfast.admin.Snapshot;
import dev.holdfast.admin.SweepOptions;
import dev.holdfast.internal.util.Limits;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** What is done with dead letters in the same way wherever they are stored: grouping them, and sweeping them. */
public abstract class AbstractDeadLetters implements DeadLetters {
    private static final int MOST_GROUPED = 1_000;
    private static final int MOST_GROUPED_BYTES = 8 * Limits.MIB;

    /** What takes a job out of the dead letters. */
    public enum Change {
        RETRY,
        PURGE
    }

    /** Changes those that have these ids, and returns how many. With a snapshot, one that has died since is skipped. */
    public abstract long changeEach(Change change, Collection<String> ids, @Nullable Snapshot snapshot);

    /** Changes all those of a snapshot without reading them, and returns how many. */
    public abstract long changeAll(Change change, Snapshot snapshot, LongConsumer progress);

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
        return changeEach(Change.RETRY, ids, null);
    }

    @Override
    public final long retryAll(SweepOptions options) {
        return sweep(Change.RETRY, options);
    }

    @Override
    public final long purge(Collection<String> ids) {
        return changeEach(Change.PURGE, ids, null);
    }

    @Override
    public final long purgeAll(SweepOptions options) {
        return sweep(Change.PURGE, options);
    }

    private long sweep(Change change, SweepOptions options) {
        Snapshot snapshot = options.within().orElseGet(this::snapshot);
        if (options.filter().isEmpty() && options.rate().isEmpty()) {
            return changeAll(change, snapshot, options.progress());
        }
        // Between its reading and its turn, a job may be retried by someone else and die of another cause.
        return new Sweep(options).run(streamWithin(snapshot), ids -> changeEach(change, ids, snapshot));
    }
}
