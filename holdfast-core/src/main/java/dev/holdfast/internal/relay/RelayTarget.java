package dev.holdfast.internal.relay;

import static java.util.Objects.requireNonNull;

import dev.holdfast.Holdfast;
import dev.holdfast.JobOptions;
import dev.holdfast.JobQueue;
import dev.holdfast.Topic;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Moves jobs from another store into Redis, each exactly once. The outbox and the Spring starter are built on it.
 *
 * <p>Each stored parcel has a <em>marker</em>: printable ASCII with no space, which is never used for another. Markers
 * cost Redis least if they sort in the order in which their parcels are moved. A relay takes these steps, and may die
 * or freeze between any two:
 *
 * <ol>
 *   <li>Lock some parcels in the store, and {@linkplain #reserve reserve} their markers.
 *   <li>Check that the locks are still held. Without this, another relay may have moved the parcels before they were
 *       reserved, and they would be added again.
 *   <li>{@linkplain RelayBatch#send() Send} them.
 *   <li>Delete those that were accepted from the store, and commit.
 *   <li>{@linkplain RelayBatch#release() Release} their markers.
 * </ol>
 */
public interface RelayTarget {
    /** A client. This is an interface so that a framework's proxy of a client is one too. */
    interface Host {
        RelayTarget handover();
    }

    /** Returns the handover of a client. */
    static RelayTarget of(Holdfast holdfast) {
        if (requireNonNull(holdfast, "holdfast") instanceof Host host) {
            return host.handover();
        }
        throw new IllegalArgumentException("This needs a Holdfast from Holdfast.connect or Holdfast.builder, but got a "
                + holdfast.getClass().getName() + ".");
    }

    /** Returns the namespace in which parcels are added, or an empty text if there is none. */
    String namespace();

    /**
     * Encodes a job with all its options, and checks it as an enqueue would. It does not touch Redis.
     *
     * @throws IllegalArgumentException if the job breaks a limit, or the queue is a handle of another {@code Holdfast}
     */
    <T> EncodedItem pack(JobQueue<T> queue, T payload, JobOptions options);

    /** As {@link #pack(JobQueue, Object, JobOptions)}, for an entry in the topic's key and layout. */
    <T> EncodedItem pack(Topic<T> topic, T payload);

    /**
     * Adds parcels that were kept only in memory, as until a transaction committed, and so need no markers. Each
     * destination gets its parcels in order, as by {@link JobQueue#enqueueAll(Iterable)}.
     *
     * @throws dev.holdfast.HoldfastException for the first destination that failed, once all have been tried
     */
    void send(List<EncodedItem> parcels);

    /**
     * Reserves markers, taking them from any earlier shipment. What fails here is reported by {@link RelayBatch#send()}.
     *
     * @param parcels by marker, in the order in which they are to be added
     * @throws IllegalArgumentException if a marker is empty, holds a space, or is not printable ASCII
     */
    RelayBatch reserve(Map<String, EncodedItem> parcels);

    /**
     * Drops the markers that relays left behind when they died, a page at a time.
     *
     * @param prefix what the markers of this store, and of no other, start with
     * @param gone given markers that stand, returns those whose parcels' deletion is known to have been committed
     */
    void sweep(String destination, String prefix, UnaryOperator<Set<String>> gone);
}
