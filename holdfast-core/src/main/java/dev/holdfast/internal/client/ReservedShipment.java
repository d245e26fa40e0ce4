package dev.holdfast.internal.client;

import dev.holdfast.HoldfastException;
import dev.holdfast.internal.feed.Appender;
import dev.holdfast.internal.feed.Consignment;
import dev.holdfast.internal.feed.Markers;
import dev.holdfast.internal.queue.NewJob;
import dev.holdfast.internal.queue.Spreader;
import dev.holdfast.internal.relay.Parcel;
import dev.holdfast.internal.relay.Shipment;
import dev.holdfast.internal.topic.EntryFields;
import dev.holdfast.internal.util.Futures;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** The implementation of {@link Shipment}: a consignment for each partition and topic, all under way at once. */
final class ReservedShipment implements Shipment {
    private final Map<Markers<NewJob>, Consignment<NewJob>> jobs = new HashMap<>();
    private final Map<Markers<EntryFields>, Consignment<EntryFields>> entries = new HashMap<>();
    private final Map<String, HoldfastException> unrouted = new HashMap<>();

    private record Marked(String marker, PackedItem item) {}

    private ReservedShipment() {}

    static Shipment reserve(Client client, Map<String, Parcel> parcels) {
        Map<Destination, List<Marked>> byDestination = new HashMap<>();
        parcels.forEach((marker, parcel) -> {
            Markers.check(marker);
            PackedItem item = (PackedItem) parcel;
            byDestination.computeIfAbsent(item.to(), first -> new ArrayList<>()).add(new Marked(marker, item));
        });
        ReservedShipment shipment = new ReservedShipment();
        byDestination.forEach((to, items) -> shipment.route(client, to, items));
        Futures.await(CompletableFuture.allOf(
                shipment.consignments().map(Consignment::reserve).toArray(CompletableFuture<?>[]::new)));
        return shipment;
    }

    @Override
    public CompletableFuture<Map<String, HoldfastException>> send() {
        return Futures.all(consignments().map(Consignment::send)).thenApply(refused -> {
            Map<String, HoldfastException> all = new HashMap<>(unrouted);
            refused.forEach(all::putAll);
            return all;
        });
    }

    @Override
    public CompletableFuture<Void> release() {
        return CompletableFuture.allOf(consignments().map(Consignment::release).toArray(CompletableFuture<?>[]::new));
    }

    private void route(Client client, Destination to, List<Marked> items) {
        String stream = to.stream();
        if (stream != null) {
            Markers<EntryFields> markers = client.topicStore(to.name(), stream).markers();
            items.forEach(marked ->
                    consign(entries, markers, marked.marker(), marked.item().entry()));
            return;
        }
        Spreader spreader = client.queueStore(to.name()).spreader();
        try {
            spreader.fixRouting();
        } catch (HoldfastException e) {
            items.forEach(marked -> unrouted.put(marked.marker(), e));
            return;
        }
        for (Marked marked : items) {
            NewJob job = marked.item().job();
            consign(jobs, spreader.markersFor(job, marked.marker()), marked.marker(), job);
        }
    }

    private static <I extends Appender.Item> void consign(
            Map<Markers<I>, Consignment<I>> consignments, Markers<I> markers, String marker, I item) {
        consignments.computeIfAbsent(markers, Consignment::new).put(marker, item);
    }

    private Stream<Consignment<?>> consignments() {
        return Stream.concat(jobs.values().stream(), entries.values().stream());
    }
}
