package dev.holdfast.codec;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.holdfast.Codec;
import dev.holdfast.internal.codec.Jackson2Mapper;
import dev.holdfast.internal.codec.JsonCodecs;
import java.lang.reflect.Type;

/**
 * JSON codecs with the modules and settings of an application's Jackson 2 mapper. What jobs depend on stays as in
 * {@link Codec#json(Class)}: a value arrives equal or is refused, sealed types name their kind, unknown kinds and enum
 * values wait for a newer worker, unknown fields are ignored, empty values are written, times keep their zones, the
 * limits are Holdfast's, and there is no default typing and no indenting.
 */
@SuppressWarnings("exports") // Requiring Jackson transitively would make every user compile against it.
public final class JacksonCodecs implements CodecFactory {
    private final JsonCodecs codecs;

    /** Takes a copy of a mapper, which itself stays as it is. */
    public JacksonCodecs(ObjectMapper mapper) {
        this.codecs = new JsonCodecs(new Jackson2Mapper(mapper.copy()));
    }

    @Override
    public <T> Codec<T> codecFor(Class<T> type) {
        return codecs.codec(type);
    }

    @Override
    public Codec<?> codecForGeneric(Type type) {
        return codecs.codec(type);
    }
}
