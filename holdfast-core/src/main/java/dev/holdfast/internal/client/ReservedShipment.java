package dev.holdfast.internal.client;

import dev.holdfast.HoldfastException;
import dev.holdfast.internal.queue.Enqueuer;
import dev.holdfast.internal.queue.NewJob;
import dev.holdfast.internal.relay.EncodedItem;
import dev.holdfast.internal.relay.RelayBatch;
import dev.holdfast.internal.store.Appender;
import dev.holdfast.internal.store.Markers;
import dev.holdfast.internal.store.PartitionBatch;
import dev.holdfast.internal.topic.EntryFields;
import dev.holdfast.internal.util.Futures;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** The implementation of {@link RelayBatch}: a consignment for each partition and topic, all under way at once. */
final class ReservedShipment implements RelayBatch {
    private final Map<Markers<NewJob>, PartitionBatch<NewJob>> jobs = new HashMap<>();
    private final Map<Markers<EntryFields>, PartitionBatch<EntryFields>> entries = new HashMap<>();
    private final Map<String, HoldfastException> unrouted = new HashMap<>();

    private ReservedShipment() {}

    static RelayBatch reserve(Client client, Map<String, EncodedItem> parcels) {
        parcels.keySet().forEach(Markers::check);
        ReservedShipment shipment = new ReservedShipment();
        Map<Destination, BiConsumer<String, PackedItem>> routes = new HashMap<>();
        // In the parcels' order, since two destinations may lead to one stream.
        parcels.forEach((marker, parcel) -> {
            PackedItem item = (PackedItem) parcel;
            routes.computeIfAbsent(item.to(), to -> shipment.route(client, to)).accept(marker, item);
        });
        Futures.await(CompletableFuture.allOf(
                shipment.consignments().map(PartitionBatch::reserve).toArray(CompletableFuture<?>[]::new)));
        return shipment;
    }

    @Override
    public CompletableFuture<Map<String, HoldfastException>> send() {
        return Futures.all(consignments().map(PartitionBatch::send)).thenApply(refused -> {
            Map<String, HoldfastException> all = new HashMap<>(unrouted);
            refused.forEach(all::putAll);
            return all;
        });
    }

    @Override
    public CompletableFuture<Void> release() {
        return CompletableFuture.allOf(
                consignments().map(PartitionBatch::release).toArray(CompletableFuture<?>[]::new));
    }

    /** Returns what consigns a destination's items, each with its marker. */
    private BiConsumer<String, PackedItem> route(Client client, Destination to) {
        try {
            if (to.stream() != null) {
                Markers<EntryFields> markers = client.topicFor(to).markers();
                return (marker, item) -> consign(entries, markers, marker, item.entry());
            }
            Enqueuer router = client.queueStore(to.name()).router();
            router.fixRouting();
            return (marker, item) -> {
                NewJob job = item.job();
                consign(jobs, router.markersFor(job, marker), marker, job);
            };
        } catch (HoldfastException e) {
            return (marker, item) -> unrouted.put(marker, e);
        }
    }

    private static <I extends Appender.Item> void consign(
            Map<Markers<I>, PartitionBatch<I>> consignments, Markers<I> markers, String marker, I item) {
        consignments.computeIfAbsent(markers, PartitionBatch::new).put(marker, item);
    }

    private Stream<PartitionBatch<?>> consignments() {
        return Stream.concat(jobs.values().stream(), entries.values().stream());
    }
}
