package dev.holdfast.internal.relay;

import dev.holdfast.internal.client.PackedItem;
import java.util.Optional;

/** A job or a topic's entry, encoded so that it can be kept outside Redis. Store its destination and its bytes. */
public interface EncodedItem {

    /**
     * Reads a parcel that was stored.
     *
     * @throws IllegalArgumentException if it is damaged, or is in a format that this version does not know
     */
    static EncodedItem read(String destination, byte[] bytes) {
        return PackedItem.read(destination, bytes);
    }

    /** Returns text with no control characters that names the queue, or the topic and its key. */
    String destination();

    /** Returns the payload and all the options, behind a format version and a checksum. */
    byte[] bytes();

    /** Returns a key if the parcel must not overtake earlier ones that have the same key and destination. */
    Optional<String> orderKey();
}
