package dev.holdfast.codec;

import dev.holdfast.Codec;
import dev.holdfast.internal.codec.JsonCodec;
import java.lang.reflect.Type;

/** Makes the codec for a payload class, for applications with a format or a JSON mapper of their own. */
public interface CodecFactory {

    /** Returns the codec for {@code type}. */
    <T> Codec<T> codecFor(Class<T> type);

    /**
     * Returns the codec for a type such as {@code List<Email>}, for a framework that finds payload types by reflection.
     * The default is that of {@link Codec#json(TypeRef)}.
     */
    default Codec<?> codecForGeneric(Type type) {
        return new JsonCodec<>(type);
    }
}
