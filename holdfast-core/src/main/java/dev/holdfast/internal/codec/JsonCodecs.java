package dev.holdfast.internal.codec;

import dev.holdfast.Codec;
import dev.holdfast.codec.CodecFactory;
import java.io.IOException;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The JSON codecs of one mapper, and what they share. */
public final class JsonCodecs implements CodecFactory {
    private final PayloadMapper mapper;
    private final PayloadMapper.Binding untyped;
    private final Map<Class<?>, PayloadClass> classes = new ConcurrentHashMap<>();

    /** Holdfast's own mapper is only made once a payload needs it. */
    private static final class Standard {
        static final JsonCodecs CODECS = new JsonCodecs(Jackson2Mapper.standard());
    }

    public JsonCodecs(PayloadMapper mapper) {
        this.mapper = mapper;
        this.untyped = mapper.bind(Object.class, (type, field) -> {});
    }

    public static JsonCodecs standard() {
        return Standard.CODECS;
    }

    @Override
    public <T> Codec<T> codecFor(Class<T> type) {
        return codec(type);
    }

    @Override
    public Codec<?> codecForGeneric(Type type) {
        return codec(type);
    }

    /** Returns the codec of a type, which the caller knows to be {@code T}. */
    public <T> Codec<T> codec(Type type) {
        return new JsonCodec<>(this, type, json -> json);
    }

    PayloadMapper mapper() {
        return mapper;
    }

    PayloadClass describe(Class<?> type) {
        return classes.computeIfAbsent(type, unknown -> new PayloadClass(unknown, mapper));
    }

    /** Compares two values whose fields cannot be read. Two that Jackson cannot write show no difference either. */
    boolean haveSameJson(Object one, Object other) {
        return Arrays.equals(jsonOrNothing(one), jsonOrNothing(other));
    }

    private byte[] jsonOrNothing(Object value) {
        try {
            return untyped.writer().write(value);
        } catch (IOException | RuntimeException unwritable) {
            return new byte[0];
        }
    }

    /** Returns a {@code JsonNode} as maps, lists and scalars. */
    @Nullable
    Object toUntyped(Object tree) throws IOException {
        return untyped.reader().read(untyped.writer().write(tree));
    }
}
