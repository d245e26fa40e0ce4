package dev.holdfast.internal.codec;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.exc.InvalidFormatException;
import com.fasterxml.jackson.databind.exc.InvalidTypeIdException;
import dev.holdfast.Codec;
import java.io.IOException;
import java.lang.reflect.Type;

/** Stores payloads as JSON. The type always comes from the caller, so nothing stored can name code to run. */
public final class JsonCodec<T> implements Codec<T> {
    private final ObjectReader reader;
    private final ObjectWriter writer;

    public JsonCodec(Type type) {
        this(Mappers.standard(), type);
    }

    public JsonCodec(ObjectMapper mapper, Type type) {
        JavaType javaType = mapper.constructType(type);
        this.reader = mapper.readerFor(javaType);
        this.writer = mapper.writerFor(javaType);
    }

    @Override
    public byte[] encode(T payload) throws IOException {
        return writer.writeValueAsBytes(payload);
    }

    @Override
    public T decode(byte[] bytes) throws IOException {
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
