package dev.holdfast.internal.store;

import dev.holdfast.HoldfastException;
import dev.holdfast.OutcomeUnknownException;
import dev.holdfast.QueueFullException;
import dev.holdfast.RedisUnavailableException;
import dev.holdfast.internal.util.Limits;
import dev.holdfast.internal.util.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * As many of a consignment's items as one call can reserve. Redis keeps their markers together, in one field.
 *
 * @param <I> an encoded job
 */
final class MarkerChunk<I extends Appender.Item> {
    private final Markers<I> markers;

    // One step ends before the next starts, and the futures between them order these fields.
    private final List<String> waiting = new ArrayList<>();
    private final List<I> waitingItems = new ArrayList<>();
    private final List<String> accepted = new ArrayList<>();
    private String name = "";
    private int mostInACall = Limits.CALL_JOBS;

    MarkerChunk(Markers<I> markers) {
        this.markers = markers;
    }

    boolean isFull() {
        return waiting.size() == Limits.CALL_JOBS;
    }

    void put(String marker, I item) {
        waiting.add(marker);
        waitingItems.add(item);
    }

    /** Returns the markers of the items that have not been accepted. */
    List<String> waiting() {
        return waiting;
    }

    CompletableFuture<Void> reserve() {
        MarkerList list = MarkerList.of(waiting);
        name = list.lotName(Tokens.unique(12));
        return markers.reserve(name, list).thenAccept(added -> acceptAll(Set.copyOf(added)));
    }

    /** Adds the waiting items in order, and fails at the first that is not accepted. */
    CompletableFuture<Void> send() {
        return waiting.isEmpty()
                ? CompletableFuture.completedFuture(null)
                : addNext().thenCompose(added -> send());
    }

    CompletableFuture<?> release() {
        return markers.release(accepted);
    }

    private CompletableFuture<Void> addNext() {
        int count = nextCallSize();
        List<I> items = List.copyOf(waitingItems.subList(0, count));
        return markers.add(name, waiting.subList(0, count), items)
                .thenAccept(results -> {
                    int firstRefused = results.indexOf(Appender.NO_ROOM);
                    acceptFirst(firstRefused < 0 ? count : firstRefused);
                    if (firstRefused >= 0) {
                        throw new QueueFullException("The queue is full: it is at its maxLength.");
                    }
                })
                .exceptionallyCompose(thrown -> {
                    if (count == 1 || !mayBeDueToAnItem(thrown.getCause())) {
                        return CompletableFuture.failedFuture(thrown);
                    }
                    // A call is refused as a whole. Ever smaller ones end at the item that is to blame.
                    mostInACall = count / 2;
                    return CompletableFuture.completedFuture(null);
                });
    }

    private int nextCallSize() {
        int count = 0;
        int bytes = 0;
        for (I item : waitingItems) {
            if (count == mostInACall || !Appender.fits(count, bytes, 1, item.size())) {
                break;
            }
            count++;
            bytes += item.size();
        }
        return count;
    }

    private static boolean mayBeDueToAnItem(@Nullable Throwable failure) {
        return failure instanceof HoldfastException
                && !(failure instanceof RedisUnavailableException
                        || failure instanceof OutcomeUnknownException
                        || failure instanceof QueueFullException);
    }

    private void acceptFirst(int count) {
        List<String> first = waiting.subList(0, count);
        accepted.addAll(first);
        first.clear();
        waitingItems.subList(0, count).clear();
    }

    private void acceptAll(Set<String> added) {
        for (int i = waiting.size() - 1; i >= 0; i--) {
            if (added.contains(waiting.get(i))) {
                accepted.add(waiting.remove(i));
                waitingItems.remove(i);
            }
        }
    }
}
