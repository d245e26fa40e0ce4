package dev.holdfast.spring.internal.json;

import dev.holdfast.codec.CodecFactory;
import dev.holdfast.internal.codec.JsonCodecs;
import dev.holdfast.internal.codec.JsonFailure;
import dev.holdfast.internal.codec.JsonFailure.Problem;
import dev.holdfast.internal.codec.MapperRules;
import dev.holdfast.internal.codec.PayloadMapper;
import dev.holdfast.internal.codec.TypeNotes;
import java.lang.reflect.Executable;
import java.lang.reflect.Member;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContext;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamWriteConstraints;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.exc.InputCoercionException;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.AnnotationIntrospector;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DatabindException;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.deser.DeserializationProblemHandler;
import tools.jackson.databind.exc.InvalidDefinitionException;
import tools.jackson.databind.exc.InvalidFormatException;
import tools.jackson.databind.exc.InvalidTypeIdException;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.AnnotatedClass;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.introspect.AnnotatedWithParams;
import tools.jackson.databind.introspect.BeanPropertyDefinition;
import tools.jackson.databind.introspect.ClassIntrospector;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.util.ClassUtil;

/** A mapper of Jackson 3, with the settings that payloads need. It and that of Jackson 2 read each other's JSON. */
final class Jackson3Mapper implements PayloadMapper {
    private final TypeNotes notes = new TypeNotes();
    private final JsonMapper mapper;
    private final JsonMapper nameChecker;

    private Jackson3Mapper(JsonMapper own) {
        this.mapper = forPayloads(own).build();
        this.nameChecker =
                forPayloads(own).addModule(Jackson3Modules.forCheckingNames()).build();
    }

    static Optional<CodecFactory> findCodecs(ApplicationContext context) {
        return Optional.ofNullable(context.getBeanProvider(JsonMapper.class).getIfUnique())
                .map(own -> new JsonCodecs(new Jackson3Mapper(own)));
    }

    private JsonMapper.Builder forPayloads(JsonMapper own) {
        JsonMapper.Builder builder = new WithLimits(own);
        return builder.annotationIntrospector(new Jackson3Annotations(builder.annotationIntrospector()))
                .changeDefaultPropertyInclusion(MapperRules::keepEmptyValues)
                .deactivateDefaultTyping()
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                // It would also fail every job that was enqueued before a number or a flag was added to its record.
                .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
                .enable(DeserializationFeature.FAIL_ON_INVALID_SUBTYPE)
                .disable(EnumFeature.READ_UNKNOWN_ENUM_VALUES_AS_NULL)
                .disable(EnumFeature.READ_UNKNOWN_ENUM_VALUES_USING_DEFAULT_VALUE)
                .disable(DateTimeFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
                .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .enable(DateTimeFeature.WRITE_DATES_WITH_ZONE_ID)
                .disable(SerializationFeature.INDENT_OUTPUT)
                .addModule(new Jackson3Modules(notes).forPayloads());
    }

    @Override
    public Binding bind(Type type, BiConsumer<Class<?>, String> unknownFields) {
        JavaType javaType = mapper.constructType(type);
        // The fast writer gives the fewest digits on every JDK.
        ObjectWriter writer = mapper.writerFor(javaType).with(StreamWriteFeature.USE_FAST_DOUBLE_WRITER);
        ObjectReader reader = mapper.readerFor(javaType).withHandler(new DeserializationProblemHandler() {
            @Override
            public boolean handleUnknownProperty(
                    DeserializationContext context,
                    JsonParser json,
                    ValueDeserializer<?> in,
                    Object owner,
                    String name) {
                unknownFields.accept(JsonFailure.classOf(owner), name);
                return false;
            }
        });
        return new Binding(writer::writeValueAsBytes, reader::readValue, json -> nameChecker.readValue(json, javaType));
    }

    @Override
    public TypeNotes notes() {
        return notes;
    }

    @Override
    public JsonFailure failureOf(Exception thrown) {
        List<JsonFailure.Segment> path = thrown instanceof JacksonException mapping
                ? mapping.getPath().stream()
                        .map(segment ->
                                new JsonFailure.Segment(segment.from(), segment.getPropertyName(), segment.getIndex()))
                        .toList()
                : List.of();
        Throwable cause =
                thrown.getClass() == DatabindException.class && thrown.getCause() != null ? thrown.getCause() : thrown;
        if (cause instanceof InvalidTypeIdException e) {
            return new JsonFailure(Problem.KIND, path, rawClass(e.getBaseType()), e.getTypeId(), thrown);
        }
        if (cause instanceof MismatchedInputException e) {
            boolean constant = e instanceof InvalidFormatException
                    && e.getTargetType() != null
                    && e.getTargetType().isEnum();
            return new JsonFailure(
                    constant ? Problem.CONSTANT : Problem.MISMATCH, path, e.getTargetType(), null, thrown);
        }
        if (cause instanceof InputCoercionException e) {
            return new JsonFailure(Problem.MISMATCH, path, e.getTargetType(), null, thrown);
        }
        if (cause instanceof InvalidDefinitionException e) {
            return new JsonFailure(Problem.DEFINITION, path, rawClass(e.getType()), e.getOriginalMessage(), thrown);
        }
        if (cause instanceof StreamConstraintsException e) {
            return new JsonFailure(Problem.LIMIT, path, null, e.getOriginalMessage(), thrown);
        }
        if (cause instanceof StreamReadException e && e.getLocation() != null) {
            return new JsonFailure(
                    Problem.SYNTAX, path, null, Long.toString(e.getLocation().getByteOffset()), thrown);
        }
        return new JsonFailure(Problem.OTHER, path, null, null, thrown);
    }

    private static @Nullable Class<?> rawClass(@Nullable JavaType type) {
        return type == null ? null : type.getRawClass();
    }

    @Override
    public Annotations annotationsOf(Class<?> type) {
        DeserializationConfig config = mapper.deserializationConfig();
        AnnotatedClass annotated =
                config.classIntrospectorInstance().introspectClassAnnotations(mapper.constructType(type));
        List<Element> members = new ArrayList<>();
        if (type.getClassLoader() != null) {
            annotated.fields().forEach(field -> members.add(element(field.getName(), field)));
            annotated.memberMethods().forEach(method -> members.add(element(method.getName(), method)));
            annotated.getConstructors().forEach(creator -> addCreator(creator, members));
            annotated.getFactoryMethods().forEach(creator -> addCreator(creator, members));
        }
        return new Annotations(
                element(type.getName(), annotated),
                members,
                config.getDefaultPropertyIgnorals(type, annotated),
                config.getDefaultPropertyInclusions(type, annotated));
    }

    private void addCreator(AnnotatedWithParams creator, List<Element> members) {
        members.add(element("", creator));
        for (int i = 0; i < creator.getParameterCount(); i++) {
            String name = ((Executable) creator.getMember()).getParameters()[i].getName();
            members.add(element(name, creator.getParameter(i)));
        }
    }

    private Element element(String name, Annotated annotated) {
        DeserializationConfig config = mapper.deserializationConfig();
        AnnotationIntrospector annotations = config.getAnnotationIntrospector();
        boolean custom = Stream.of(
                        annotations.findSerializer(config, annotated),
                        annotations.findKeySerializer(config, annotated),
                        annotations.findContentSerializer(config, annotated),
                        annotations.findSerializationConverter(config, annotated),
                        annotations.findDeserializer(config, annotated),
                        annotations.findKeyDeserializer(config, annotated),
                        annotations.findContentDeserializer(config, annotated),
                        annotations.findDeserializationConverter(config, annotated))
                .anyMatch(Objects::nonNull);
        if (annotated instanceof AnnotatedMember member) {
            custom |= annotations.hasIgnoreMarker(config, member)
                    || annotations.findSerializationContentConverter(config, member) != null
                    || annotations.findDeserializationContentConverter(config, member) != null;
        } else if (annotated instanceof AnnotatedClass type) {
            custom |= Boolean.TRUE.equals(annotations.isIgnorableType(config, type));
        }
        return new Element(name, custom, annotated::getAnnotation);
    }

    @Override
    public Stream<String> propertiesOf(Class<?> type) {
        JavaType javaType = mapper.constructType(type);
        ClassIntrospector classes = mapper.serializationConfig().classIntrospectorInstance();
        BeanDescription bean =
                classes.introspectForSerialization(javaType, classes.introspectClassAnnotations(javaType));
        return bean.findProperties().stream().map(BeanPropertyDefinition::getInternalName);
    }

    @Override
    public boolean isTree(Object value) {
        return value instanceof JsonNode;
    }

    @Override
    public void open(Member member) {
        ClassUtil.checkAndFixAccess(member, true);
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
                            .maxStringLength(LONGEST)
                            .maxNameLength(LONGEST)
                            .maxNumberLength(LONGEST)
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
