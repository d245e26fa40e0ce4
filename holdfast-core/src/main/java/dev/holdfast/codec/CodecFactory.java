package dev.holdfast.codec;

import dev.holdfast.Codec;

/** Makes the codec for a payload class, for applications with a format or a JSON mapper of their own. */
public interface CodecFactory {

    /** Returns the codec for {@code type}. */
    <T> Codec<T> codecFor(Class<T> type);
}
