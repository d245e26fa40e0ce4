package dev.holdfast.internal.client;

import dev.holdfast.internal.queue.NewJob;
import dev.holdfast.internal.topic.EntryFields;
import dev.holdfast.relay.Parcel;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32;

/**
 * A parcel. Its bytes are a version byte, a CRC-32 of the rest, and parts that are each behind a 4-byte length. The
 * parts are what the script that adds the item takes, so no option can be left out.
 */
public final class PackedItem implements Parcel {
    private static final byte VERSION = 1;
    private static final int PARTS_AT = 1 + Integer.BYTES;

    private final Destination destination;
    private final List<byte[]> parts;

    PackedItem(Destination destination, List<byte[]> parts) {
        this.destination = destination;
        this.parts = parts;
    }

    public static Parcel read(String destination, byte[] bytes) {
        if (bytes.length > 0 && bytes[0] != VERSION) {
            throw new IllegalArgumentException(
                    "The parcel is in format %d, but this version of Holdfast reads format %d. Upgrade it."
                            .formatted(bytes[0], VERSION));
        }
        ByteBuffer in = ByteBuffer.wrap(bytes);
        if (bytes.length <= PARTS_AT || in.getInt(1) != checksum(bytes)) {
            throw new IllegalArgumentException("The parcel is damaged: its checksum does not match.");
        }
        List<byte[]> parts = new ArrayList<>(2);
        in.position(PARTS_AT);
        while (in.hasRemaining()) {
            byte[] part = new byte[in.getInt()];
            in.get(part);
            parts.add(part);
        }
        return new PackedItem(Destination.parse(destination), parts);
    }

    @Override
    public String destination() {
        return destination.toString();
    }

    @Override
    public byte[] bytes() {
        int size = parts.stream().mapToInt(part -> Integer.BYTES + part.length).sum();
        ByteBuffer out = ByteBuffer.allocate(PARTS_AT + size).put(VERSION).position(PARTS_AT);
        parts.forEach(part -> out.putInt(part.length).put(part));
        return out.putInt(1, checksum(out.array())).array();
    }

    @Override
    public Optional<String> orderKey() {
        return destination.stream() == null ? Optional.ofNullable(job().routingKey()) : Optional.empty();
    }

    Destination to() {
        return destination;
    }

    NewJob job() {
        return NewJob.ofParts(parts);
    }

    EntryFields entry() {
        return EntryFields.ofParts(parts);
    }

    private static int checksum(byte[] bytes) {
        CRC32 crc = new CRC32();
        crc.update(bytes, PARTS_AT, bytes.length - PARTS_AT);
        return (int) crc.getValue();
    }
}
