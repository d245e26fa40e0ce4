package dev.holdfast.internal.client;

import static java.util.Objects.requireNonNull;

import dev.holdfast.JobOptions;
import dev.holdfast.JobQueue;
import dev.holdfast.Topic;
import dev.holdfast.relay.Handover;
import dev.holdfast.relay.Parcel;
import dev.holdfast.relay.Shipment;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** The implementation of {@link Handover}. */
final class ClientHandover implements Handover {
    private final Client client;

    ClientHandover(Client client) {
        this.client = client;
    }

    @Override
    public <T> Parcel pack(JobQueue<T> queue, T payload, JobOptions options) {
        if (requireNonNull(queue, "queue") instanceof QueueHandle<T> handle && client.owns(handle)) {
            return new PackedItem(
                    new Destination(handle.name(), null),
                    handle.newJob(payload, options).parts());
        }
        throw foreign(queue);
    }

    @Override
    public <T> Parcel pack(Topic<T> topic, T payload) {
        if (requireNonNull(topic, "topic") instanceof TopicHandle<T> handle && client.equals(handle.client())) {
            return new PackedItem(handle.destination(), handle.fieldsOf(payload).parts());
        }
        throw foreign(topic);
    }

    @Override
    public Shipment reserve(Map<String, Parcel> parcels) {
        client.checkOpen();
        return ReservedShipment.reserve(client, parcels);
    }

    @Override
    public void sweep(String destination, String prefix, UnaryOperator<Set<String>> gone) {
        client.checkOpen();
        Destination to = Destination.parse(destination);
        String stream = to.stream();
        if (stream == null) {
            client.queueStore(to.name()).spreader().allMarkers().forEach(markers -> markers.sweep(prefix, gone));
        } else {
            client.topicStore(to.name(), stream).markers().sweep(prefix, gone);
        }
    }

    /** A parcel names neither a server nor a namespace, so it would be added in the wrong place. */
    private static IllegalArgumentException foreign(Object handle) {
        return new IllegalArgumentException(
                "The " + handle + " belongs to another Holdfast. Get it from the one that will relay its jobs.");
    }
}
