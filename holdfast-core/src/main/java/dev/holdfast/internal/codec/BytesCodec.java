package dev.holdfast.internal.codec;

import dev.holdfast.Codec;

/** Stores bytes as they are. */
public enum BytesCodec implements Codec<byte[]> {
    INSTANCE;

    @Override
    public byte[] encode(byte[] payload) {
        return payload;
    }

    @Override
    public byte[] decode(byte[] bytes) {
        return bytes;
    }
}
