package dev.holdfast.internal.store;

import dev.holdfast.HoldfastException;
import dev.holdfast.admin.DeadLetter;
import dev.holdfast.admin.SweepOptions;
import dev.holdfast.internal.util.MonotonicClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** One pass over dead letters that retries or purges those that pass a filter, at a steady rate. */
final class Sweep {
    private static final int MOST_EXAMINED_FOR_A_BATCH = 500;
    private static final int BATCHES_A_SECOND = 10;

    private final SweepOptions options;
    private final Predicate<? super DeadLetter> filter;
    private final int batchSize;
    private long nextBatchAt;

    Sweep(SweepOptions options) {
        this.options = options;
        this.filter = options.filter().orElse(letter -> true);
        this.batchSize = Math.max(options.rate().orElse(Integer.MAX_VALUE) / BATCHES_A_SECOND, 1);
    }

    /** Returns how many {@code change} changed. */
    long run(Stream<DeadLetter> letters, ToLongFunction<Collection<String>> change) {
        long changed = 0;
        for (Iterator<DeadLetter> rest = letters.iterator(); rest.hasNext(); ) {
            List<String> ids = choose(rest);
            if (!ids.isEmpty()) {
                awaitTurn(ids.size(), changed);
                changed += change.applyAsLong(ids);
            }
            options.progress().accept(changed);
        }
        return changed;
    }

    private List<String> choose(Iterator<DeadLetter> rest) {
        List<String> ids = new ArrayList<>();
        for (int i = 0; i < MOST_EXAMINED_FOR_A_BATCH && ids.size() < batchSize && rest.hasNext(); i++) {
            DeadLetter letter = rest.next();
            if (filter.test(letter)) {
                ids.add(letter.id());
            }
        }
        return ids;
    }

    /** Time lost to a slow batch is not made up for, since that would be a burst. */
    private void awaitTurn(int jobs, long changed) {
        try {
            TimeUnit.NANOSECONDS.sleep(MonotonicClock.until(nextBatchAt).toNanos());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new HoldfastException("Interrupted after " + changed + " dead letters. The rest are untouched.", e);
        }
        options.rate()
                .ifPresent(rate -> nextBatchAt =
                        MonotonicClock.after(Duration.ofSeconds(jobs).dividedBy(rate)));
    }
}
