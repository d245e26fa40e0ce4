package dev.holdfast.internal.codec;

import dev.holdfast.Codec;
import dev.holdfast.codec.CodecFactory;
import java.lang.reflect.Type;

/** JSON with Holdfast's own mapper, which is only made once a payload needs it. */
public final class StandardCodecs implements CodecFactory {
    @Override
    public <T> Codec<T> codecFor(Class<T> type) {
        return JsonCodecs.standard().codec(type);
    }

    @Override
    public Codec<?> codecForGeneric(Type type) {
        return JsonCodecs.standard().codec(type);
    }
}
