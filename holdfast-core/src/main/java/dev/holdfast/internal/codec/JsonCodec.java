package dev.holdfast.internal.codec;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.exc.InvalidFormatException;
import com.fasterxml.jackson.databind.exc.InvalidTypeIdException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.holdfast.Codec;
import dev.holdfast.codec.UnknownKindException;
import dev.holdfast.internal.util.Limits;
import java.io.IOException;
import java.lang.reflect.Type;

/** Stores payloads as JSON. The type always comes from the caller, so nothing stored can name code to run. */
public final class JsonCodec<T> implements Codec<T> {
    private static final JsonMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(Limits.JSON_DEPTH)
                            // Whatever could be written must be readable.
                            .maxStringLength(Limits.MAX_PAYLOAD_BYTES)
                            .maxNameLength(Limits.MAX_PAYLOAD_BYTES)
                            .maxNumberLength(Limits.MAX_PAYLOAD_BYTES)
                            .build())
                    .streamWriteConstraints(StreamWriteConstraints.builder()
                            .maxNestingDepth(Limits.JSON_DEPTH)
                            .build())
                    .build())
            .annotationIntrospector(new SealedKinds())
            .addModules(new JavaTimeModule(), new Jdk8Module())
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .disable(DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
            .disable(SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
            .enable(SerializationFeature.WRITE_DATES_WITH_ZONE_ID)
            .build();

    private final ObjectReader reader;
    private final ObjectWriter writer;

    public JsonCodec(Type type) {
        JavaType javaType = MAPPER.constructType(type);
        this.reader = MAPPER.readerFor(javaType);
        this.writer = MAPPER.writerFor(javaType);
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
                throw unknown(e.getTypeId(), e.getBaseType().getRawClass(), e);
            }
            throw e;
        } catch (InvalidFormatException e) {
            if (e.getTargetType() != null && e.getTargetType().isEnum()) {
                throw unknown(e.getValue(), e.getTargetType(), e);
            }
            throw e;
        }
    }

    private static UnknownKindException unknown(Object name, Class<?> type, IOException cause) {
        return new UnknownKindException("This worker knows no '" + name + "' in " + type.getName() + ".", cause);
    }
}
