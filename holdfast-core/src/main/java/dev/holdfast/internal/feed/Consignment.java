package dev.holdfast.internal.feed;

import dev.holdfast.HoldfastException;
import dev.holdfast.OutcomeUnknownException;
import dev.holdfast.QueueFullException;
import dev.holdfast.RedisUnavailableException;
import dev.holdfast.internal.util.Futures;
import dev.holdfast.internal.util.Limits;
import dev.holdfast.internal.util.Pages;
import dev.holdfast.internal.util.Tokens;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The marked items of one shipment that go to one partition or topic. They are added in order, and the first item that
 * fails ends the sending, so none overtakes another.
 *
 * @param <I> an encoded job
 */
public final class Consignment<I extends Appender.Item> {
    private final Markers<I> markers;
    private final String ticket = Tokens.unique(12);

    // One step ends before the next starts, and the futures between them order these fields.
    private final Map<String, I> waiting = new LinkedHashMap<>();
    private final List<String> accepted = new ArrayList<>();
    private @Nullable HoldfastException failure;
    private int mostInACall = Limits.CALL_JOBS;

    public Consignment(Markers<I> markers) {
        this.markers = markers;
    }

    public void put(String marker, I item) {
        waiting.put(marker, item);
    }

    public CompletableFuture<?> reserve() {
        CompletableFuture<?> done = CompletableFuture.completedFuture(null);
        for (List<String> some : Pages.split(waiting.keySet(), Limits.CALL_JOBS)) {
            done = done.thenCompose(
                    earlier -> step(() -> markers.reserve(ticket, some).thenAccept(this::accept)));
        }
        return done;
    }

    /** Returns the markers of the items that were not accepted, each with the reason. */
    public CompletableFuture<Map<String, HoldfastException>> send() {
        HoldfastException failed = failure;
        if (failed != null) {
            return CompletableFuture.completedFuture(
                    waiting.keySet().stream().collect(Collectors.toMap(marker -> marker, marker -> failed)));
        }
        if (waiting.isEmpty()) {
            return CompletableFuture.completedFuture(Map.of());
        }
        return step(this::addNext).thenCompose(added -> send());
    }

    public CompletableFuture<?> release() {
        return markers.release(accepted);
    }

    private CompletableFuture<?> addNext() {
        List<String> next = new ArrayList<>();
        List<I> items = new ArrayList<>();
        int bytes = 0;
        for (Map.Entry<String, I> item : waiting.entrySet()) {
            int size = item.getValue().size();
            if (items.size() == mostInACall || !Appender.fits(items.size(), bytes, 1, size)) {
                break;
            }
            next.add(item.getKey());
            items.add(item.getValue());
            bytes += size;
        }
        CompletableFuture<Void> call = markers.add(ticket, next, items).thenAccept(results -> {
            int firstRefused = results.indexOf(Appender.NO_ROOM);
            accept(firstRefused < 0 ? next : next.subList(0, firstRefused));
            if (firstRefused >= 0) {
                throw new QueueFullException("The queue is full: it is at its maxLength.");
            }
        });
        return call.exceptionallyCompose(thrown -> {
            if (next.size() == 1 || !mayBeDueToAnItem(thrown.getCause())) {
                return CompletableFuture.failedFuture(thrown);
            }
            // A call is refused as a whole. Ever smaller ones end at the item that is to blame.
            mostInACall = next.size() / 2;
            return CompletableFuture.completedFuture(null);
        });
    }

    private static boolean mayBeDueToAnItem(@Nullable Throwable failure) {
        return failure instanceof HoldfastException
                && !(failure instanceof RedisUnavailableException
                        || failure instanceof OutcomeUnknownException
                        || failure instanceof QueueFullException);
    }

    private void accept(List<String> added) {
        added.forEach(waiting::remove);
        accepted.addAll(added);
    }

    /** Makes a call unless an earlier one has failed, and keeps its failure. */
    private CompletableFuture<Void> step(Supplier<CompletableFuture<?>> call) {
        if (failure != null) {
            return CompletableFuture.completedFuture(null);
        }
        CompletableFuture<Void> ended = new CompletableFuture<>();
        Futures.whenDone(Futures.start(() -> call.get().thenRun(() -> {})), ended::complete, thrown -> {
            failure = thrown instanceof HoldfastException known
                    ? known
                    : new HoldfastException("The items could not be sent: " + thrown, thrown);
            ended.complete(null);
        });
        return ended;
    }
}
