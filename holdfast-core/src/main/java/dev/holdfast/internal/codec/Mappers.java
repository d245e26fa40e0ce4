package dev.holdfast.internal.codec;

import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.databind.AnnotationIntrospector;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.holdfast.internal.util.Limits;

/** The settings that a mapper needs for payloads, whatever its others are. */
public final class Mappers {
    private static final ObjectMapper STANDARD = fitForPayloads(JsonMapper.builder()
            .addModules(new JavaTimeModule(), new Jdk8Module())
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
            .disable(SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
            .build());

    private Mappers() {}

    static ObjectMapper standard() {
        return STANDARD;
    }

    /** Changes a mapper that nothing else uses, and returns it. */
    public static ObjectMapper fitForPayloads(ObjectMapper mapper) {
        mapper.getFactory()
                .setStreamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(Limits.JSON_DEPTH)
                        // Whatever could be written must be readable.
                        .maxStringLength(Limits.MAX_PAYLOAD_BYTES)
                        .maxNameLength(Limits.MAX_PAYLOAD_BYTES)
                        .maxNumberLength(Limits.MAX_PAYLOAD_BYTES)
                        .build())
                .setStreamWriteConstraints(StreamWriteConstraints.builder()
                        .maxNestingDepth(Limits.JSON_DEPTH)
                        .build());
        return mapper.setAnnotationIntrospectors(
                        withKinds(mapper.getSerializationConfig().getAnnotationIntrospector()),
                        withKinds(mapper.getDeserializationConfig().getAnnotationIntrospector()))
                .deactivateDefaultTyping()
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .enable(DeserializationFeature.FAIL_ON_INVALID_SUBTYPE)
                .disable(DeserializationFeature.READ_UNKNOWN_ENUM_VALUES_AS_NULL)
                .disable(DeserializationFeature.READ_UNKNOWN_ENUM_VALUES_USING_DEFAULT_VALUE)
                .disable(DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
                .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .enable(SerializationFeature.WRITE_DATES_WITH_ZONE_ID)
                .disable(SerializationFeature.INDENT_OUTPUT);
    }

    private static AnnotationIntrospector withKinds(AnnotationIntrospector own) {
        return AnnotationIntrospector.pair(own, new SealedKinds());
    }
}
