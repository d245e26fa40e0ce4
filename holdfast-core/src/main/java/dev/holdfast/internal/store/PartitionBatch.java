package dev.holdfast.internal.store;

import dev.holdfast.HoldfastException;
import dev.holdfast.internal.util.Futures;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The marked items of one shipment that go to one partition or topic. They are added in order, and the first item that
 * fails ends the sending, so none overtakes another.
 *
 * @param <I> an encoded job
 */
public final class PartitionBatch<I extends Appender.Item> {
    private final Markers<I> markers;
    private final Deque<MarkerChunk<I>> lots = new ArrayDeque<>();

    // One step ends before the next starts, and the futures between them order this field.
    private @Nullable HoldfastException failure;

    public PartitionBatch(Markers<I> markers) {
        this.markers = markers;
    }

    public void put(String marker, I item) {
        if (lots.isEmpty() || lots.getLast().isFull()) {
            lots.add(new MarkerChunk<>(markers));
        }
        lots.getLast().put(marker, item);
    }

    public CompletableFuture<?> reserve() {
        return lotByLot(MarkerChunk::reserve);
    }

    /** Returns the markers of the items that were not accepted, each with the reason. */
    public CompletableFuture<Map<String, HoldfastException>> send() {
        return lotByLot(MarkerChunk::send).thenApply(ended -> refusals());
    }

    public CompletableFuture<?> release() {
        return CompletableFuture.allOf(lots.stream().map(MarkerChunk::release).toArray(CompletableFuture<?>[]::new));
    }

    private Map<String, HoldfastException> refusals() {
        HoldfastException failed = failure;
        return failed == null
                ? Map.of()
                : lots.stream()
                        .flatMap(lot -> lot.waiting().stream())
                        .collect(Collectors.toMap(marker -> marker, marker -> failed));
    }

    private CompletableFuture<Void> lotByLot(Function<MarkerChunk<I>, CompletableFuture<Void>> action) {
        CompletableFuture<Void> done = CompletableFuture.completedFuture(null);
        for (MarkerChunk<I> lot : lots) {
            done = done.thenCompose(earlier -> step(() -> action.apply(lot)));
        }
        return done;
    }

    /** Makes a call unless an earlier one has failed, and keeps its failure. */
    private CompletableFuture<Void> step(Supplier<CompletableFuture<Void>> call) {
        if (failure != null) {
            return CompletableFuture.completedFuture(null);
        }
        CompletableFuture<Void> ended = new CompletableFuture<>();
        Futures.whenDone(Futures.start(call), ended::complete, thrown -> {
            failure = thrown instanceof HoldfastException known
                    ? known
                    : new HoldfastException("The items could not be sent: " + thrown, thrown);
            ended.complete(null);
        });
        return ended;
    }
}
