package dev.holdfast.internal.client;

import static java.util.Objects.requireNonNull;

import dev.holdfast.HoldfastException;
import dev.holdfast.JobOptions;
import dev.holdfast.JobQueue;
import dev.holdfast.Topic;
import dev.holdfast.internal.relay.EncodedItem;
import dev.holdfast.internal.relay.RelayBatch;
import dev.holdfast.internal.relay.RelayTarget;
import dev.holdfast.internal.store.Appender;
import dev.holdfast.internal.store.Bulk;
import dev.holdfast.internal.topic.EntryFields;
import dev.holdfast.internal.util.Decorators;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The implementation of {@link RelayTarget}. */
final class ClientHandover implements RelayTarget {
    private final Client client;

    ClientHandover(Client client) {
        this.client = client;
    }

    @Override
    public String namespace() {
        return client.namespace();
    }

    @Override
    public <T> EncodedItem pack(JobQueue<T> queue, T payload, JobOptions options) {
        if (Decorators.strip(requireNonNull(queue, "queue")) instanceof QueueHandle<T> handle && client.owns(handle)) {
            return new PackedItem(
                    new Destination(handle.name(), null),
                    handle.newJob(payload, options).parts());
        }
        throw foreign(queue);
    }

    @Override
    public <T> EncodedItem pack(Topic<T> topic, T payload) {
        if (Decorators.strip(requireNonNull(topic, "topic")) instanceof TopicHandle<T> handle
                && client.equals(handle.client())) {
            return new PackedItem(handle.destination(), handle.fieldsOf(payload).parts());
        }
        throw foreign(topic);
    }

    @Override
    public void send(List<EncodedItem> parcels) {
        client.checkOpen();
        Map<Destination, List<PackedItem>> byDestination = new LinkedHashMap<>();
        for (EncodedItem parcel : parcels) {
            PackedItem item = (PackedItem) parcel;
            byDestination.computeIfAbsent(item.to(), first -> new ArrayList<>()).add(item);
        }
        List<HoldfastException> failures = new ArrayList<>();
        byDestination.forEach((to, items) -> {
            try {
                send(to, items);
            } catch (HoldfastException e) {
                failures.add(e);
            }
        });
        if (!failures.isEmpty()) {
            HoldfastException first = failures.get(0);
            failures.stream().filter(later -> !later.equals(first)).forEach(first::addSuppressed);
            throw first;
        }
    }

    private void send(Destination to, List<PackedItem> items) {
        if (to.stream() == null) {
            client.queueStore(to.name())
                    .router()
                    .addAll(items.stream().map(PackedItem::job).toList());
        } else {
            Appender<EntryFields> appender = client.topicFor(to).appender();
            Bulk.add(items.stream().map(PackedItem::entry).toList(), entry -> appender);
        }
    }

    @Override
    public RelayBatch reserve(Map<String, EncodedItem> parcels) {
        client.checkOpen();
        return ReservedShipment.reserve(client, parcels);
    }

    @Override
    public void sweep(String destination, String prefix, UnaryOperator<Set<String>> gone) {
        client.checkOpen();
        Destination to = Destination.parse(destination);
        if (to.stream() == null) {
            client.queueStore(to.name()).router().allMarkers().forEach(markers -> markers.sweep(prefix, gone));
        } else {
            // A parcel whose key was a guess has left its marker beside the stream that the name led to.
            Stream.of(to, to.asGuess())
                    .map(client::topicFor)
                    .distinct()
                    .forEach(topic -> topic.markers().sweep(prefix, gone));
        }
    }

    /** A parcel names neither a server nor a namespace, so it would be added in the wrong place. */
    private static IllegalArgumentException foreign(Object handle) {
        return new IllegalArgumentException(
                "The " + handle + " belongs to another Holdfast. Get it from the one that will relay its jobs.");
    }
}
