package dev.holdfast.internal.feed;

import dev.holdfast.BulkException;
import dev.holdfast.Enqueued;
import dev.holdfast.HoldfastException;
import dev.holdfast.OutcomeUnknownException;
import dev.holdfast.internal.util.Futures;
import dev.holdfast.internal.util.Limits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One bulk call. It goes in waves: each gives every appender at most a call's worth, and all must succeed before the
 * next is sent. So after a failure, nothing beyond that wave has been stored.
 */
public final class Bulk<I extends Appender.Item> {

    /** The items of a wave that go to one appender, with their places in the whole call. */
    private static final class Share<I> {
        final List<I> items = new ArrayList<>();
        final int[] indexes = new int[Limits.CALL_JOBS];
        int bytes;
    }

    private final @Nullable Enqueued[] results;
    private @Nullable HoldfastException failure;

    /** The end of the items that are stored or may be. */
    private int reach;

    private Bulk(int items) {
        this.results = new Enqueued[items];
    }

    /** Adds items, asking {@code route} where each goes. */
    public static <I extends Appender.Item> List<Enqueued> add(List<I> items, Function<I, Appender<I>> route) {
        Bulk<I> bulk = new Bulk<>(items.size());
        Map<Appender<I>, Share<I>> wave = new LinkedHashMap<>();
        for (int index = 0; index < items.size(); index++) {
            I item = items.get(index);
            Appender<I> appender = route.apply(item);
            Share<I> share = wave.get(appender);
            if (share != null && !Appender.fits(share.items.size(), share.bytes, 1, item.size())) {
                bulk.send(wave);
                wave.clear();
            }
            share = wave.computeIfAbsent(appender, first -> new Share<>());
            share.indexes[share.items.size()] = index;
            share.items.add(item);
            share.bytes += item.size();
        }
        bulk.send(wave);
        return bulk.leadingResults();
    }

    private void send(Map<Appender<I>, Share<I>> wave) {
        Map<Share<I>, CompletableFuture<List<Enqueued>>> calls = new LinkedHashMap<>();
        wave.forEach((appender, share) -> calls.put(share, appender.submit(share.items, share.bytes)));
        calls.forEach(this::collect);
        HoldfastException failed = failure;
        if (failed != null) {
            throw reach == 0 ? failed : partWay(failed);
        }
    }

    private void collect(Share<I> share, CompletableFuture<List<Enqueued>> call) {
        try {
            List<Enqueued> added = Futures.await(call);
            for (int i = 0; i < added.size(); i++) {
                results[share.indexes[i]] = added.get(i);
            }
        } catch (OutcomeUnknownException e) {
            failure = e;
        } catch (HoldfastException e) {
            failure = Objects.requireNonNullElse(failure, e);
            return;
        }
        reach = Math.max(reach, share.indexes[share.items.size() - 1] + 1);
    }

    private BulkException partWay(HoldfastException cause) {
        List<Enqueued> accepted = leadingResults();
        Map<Integer, Enqueued> later = new HashMap<>();
        for (int index = accepted.size(); index < reach; index++) {
            Enqueued result = results[index];
            if (result != null) {
                later.put(index, result);
            }
        }
        return new BulkException(accepted, reach - accepted.size(), later, cause);
    }

    private List<Enqueued> leadingResults() {
        return Arrays.stream(results).takeWhile(Objects::nonNull).toList();
    }
}
