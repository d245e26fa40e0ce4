package dev.holdfast.spring.internal.json;

import dev.holdfast.Codec;
import dev.holdfast.codec.CodecFactory;
import dev.holdfast.codec.JacksonCodecs;
import java.lang.reflect.Type;
import java.util.Optional;
import org.springframework.context.ApplicationContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamWriteConstraints;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.AnnotationIntrospector;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.json.JsonMapper;

/** What {@link JacksonCodecs} is for Jackson 2. Each reads what the other writes. */
final class Jackson3Codecs implements CodecFactory {
    private static final int DEEPEST = 500;
    private static final int LARGEST_PAYLOAD = 64 << 20;

    private final JsonMapper mapper;

    private Jackson3Codecs(JsonMapper own) {
        JsonMapper.Builder builder = new WithLimits(own);
        this.mapper = builder.annotationIntrospector(
                        AnnotationIntrospector.pair(builder.annotationIntrospector(), new Jackson3Kinds()))
                .deactivateDefaultTyping()
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                // Jackson 3 would fail every job that was enqueued before a number or a flag was added to its record.
                .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
                .enable(DeserializationFeature.FAIL_ON_INVALID_SUBTYPE)
                .disable(EnumFeature.READ_UNKNOWN_ENUM_VALUES_AS_NULL)
                .disable(EnumFeature.READ_UNKNOWN_ENUM_VALUES_USING_DEFAULT_VALUE)
                .disable(DateTimeFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
                .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .enable(DateTimeFeature.WRITE_DATES_WITH_ZONE_ID)
                .disable(SerializationFeature.INDENT_OUTPUT)
                .build();
    }

    static Optional<CodecFactory> find(ApplicationContext context) {
        return Optional.ofNullable(context.getBeanProvider(JsonMapper.class).getIfUnique())
                .map(Jackson3Codecs::new);
    }

    @Override
    public <T> Codec<T> codecFor(Class<T> type) {
        return new Jackson3Codec<>(mapper, type);
    }

    @Override
    public Codec<?> codecForGeneric(Type type) {
        return new Jackson3Codec<>(mapper, type);
    }

    /** The limits belong to a mapper's factory, for which a builder has no setter. */
    private static final class WithLimits extends JsonMapper.Builder {
        private final JsonFactory factory;

        WithLimits(JsonMapper own) {
            super((StateImpl) own.rebuild().saveStateApplyModules());
            this.factory = own.tokenStreamFactory()
                    .rebuild()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(DEEPEST)
                            // Whatever could be written must be readable.
                            .maxStringLength(LARGEST_PAYLOAD)
                            .maxNameLength(LARGEST_PAYLOAD)
                            .maxNumberLength(LARGEST_PAYLOAD)
                            .build())
                    .streamWriteConstraints(StreamWriteConstraints.builder()
                            .maxNestingDepth(DEEPEST)
                            .build())
                    .build();
        }

        @Override
        public TokenStreamFactory streamFactory() {
            return factory;
        }
    }
}
