package dev.holdfast.codec;

import dev.holdfast.Codec;
import java.lang.reflect.Type;

/** Makes the codec for a payload class, for applications with a format or a JSON mapper of their own. */
public interface CodecFactory {

    /** Returns the codec for {@code type}. */
    <T> Codec<T> codecFor(Class<T> type);

    /**
     * Returns the codec for a type such as {@code List<Email>}, for a framework that finds payload types by reflection.
     * By default it is refused, so that no payload is stored in a format that the application did not choose.
     *
     * @throws IllegalArgumentException if this factory has no codec for the type
     */
    default Codec<?> codecForGeneric(Type type) {
        throw new IllegalArgumentException("The CodecFactory %s has no codec for %s. Override its codecForGeneric."
                .formatted(getClass().getName(), type.getTypeName()));
    }
}
