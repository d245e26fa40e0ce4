package dev.holdfast;

import java.util.List;
import java.util.Optional;

/**
 * A native Redis stream, which any client can add to or read. Each of its groups gets every entry. A handle is safe for
 * concurrent use, and a publish ends in the same three ways as an {@linkplain JobQueue enqueue}.
 *
 * @param <T> the type of the payloads
 */
public interface Topic<T> {

    /** Returns the topic's name. */
    String name();

    /**
     * Returns whether the topic's key holds a stream, whoever made it.
     *
     * @throws HoldfastException if this user may not read the key, and so cannot tell
     */
    boolean exists();

    /** Adds an entry. Concurrent calls share a round trip. */
    Enqueued publish(T payload);

    /**
     * Adds entries in order, up to 1,000 in a round trip. Every payload is encoded and checked before the first is
     * sent.
     *
     * @throws BulkException if Redis failed after some of the entries were accepted
     */
    List<Enqueued> publishAll(Iterable<? extends T> payloads);

    /**
     * Returns a handle on a consumer group. A group that exists is taken over as it is, with its pending entries. One
     * that does not is made now, and starts at the beginning of the stream.
     */
    default Group<T> group(String name) {
        return group(name, GroupOptions.defaults());
    }

    /** As {@link #group(String)}, with options. */
    Group<T> group(String name, GroupOptions options);

    /** Returns a handle on a consumer group if it exists, and changes nothing. */
    Optional<Group<T>> findGroup(String name);

    /** Returns the names of all the stream's groups, whoever made them, sorted. */
    List<String> groupNames();

    /** Removes the stream, with its groups and their dead letters. */
    void delete();
}
