package dev.holdfast.spring.internal.json;

import dev.holdfast.Codec;
import dev.holdfast.internal.codec.Kinds;
import java.lang.reflect.Type;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.exc.InvalidFormatException;
import tools.jackson.databind.exc.InvalidTypeIdException;
import tools.jackson.databind.json.JsonMapper;

/** Stores payloads of one type as JSON, with Jackson 3. */
final class Jackson3Codec<T> implements Codec<T> {
    private final ObjectReader reader;
    private final ObjectWriter writer;

    Jackson3Codec(JsonMapper mapper, Type type) {
        JavaType javaType = mapper.constructType(type);
        this.reader = mapper.readerFor(javaType);
        this.writer = mapper.writerFor(javaType);
    }

    @Override
    public byte[] encode(T payload) {
        return writer.writeValueAsBytes(payload);
    }

    @Override
    public T decode(byte[] bytes) {
        try {
            return reader.readValue(bytes);
        } catch (InvalidTypeIdException e) {
            if (e.getTypeId() != null) {
                throw Kinds.unknown(e.getTypeId(), e.getBaseType().getRawClass(), e);
            }
            throw e;
        } catch (InvalidFormatException e) {
            if (e.getTargetType() != null && e.getTargetType().isEnum()) {
                throw Kinds.unknown(e.getValue(), e.getTargetType(), e);
            }
            throw e;
        }
    }
}
