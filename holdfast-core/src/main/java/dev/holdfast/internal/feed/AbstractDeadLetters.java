package dev.holdfast.internal.feed;

import dev.holdfast.admin.CauseGroup;
import dev.holdfast.admin.CauseSummary;
import dev.holdfast.admin.DeadLetter;
import dev.holdfast.admin.DeadLetters;
import dev.holdfast.admin.SweepOptions;
import dev.holdfast.internal.util.Limits;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;

/** What is done with dead letters in the same way wherever they are stored: grouping them, and sweeping them. */
public abstract class AbstractDeadLetters implements DeadLetters {
    private static final int MOST_GROUPED = 1_000;
    private static final int MOST_GROUPED_BYTES = 8 * Limits.MIB;

    /** Retries all that are dead at this instant, without reading them. */
    protected abstract long retryUnread(LongConsumer progress);

    /** Deletes all that are dead at this instant, without reading them. */
    protected abstract long purgeUnread(LongConsumer progress);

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
    public final long retryAll(SweepOptions options) {
        return needsReading(options) ? new Sweep(options).run(stream(), this::retry) : retryUnread(options.progress());
    }

    @Override
    public final long purgeAll(SweepOptions options) {
        return needsReading(options) ? new Sweep(options).run(stream(), this::purge) : purgeUnread(options.progress());
    }

    private static boolean needsReading(SweepOptions options) {
        return options.filter().isPresent() || options.rate().isPresent();
    }
}
