package dev.holdfast.internal.codec;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.exc.InputCoercionException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.exc.StreamReadException;
import com.fasterxml.jackson.databind.AnnotationIntrospector;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.deser.DeserializationProblemHandler;
import com.fasterxml.jackson.databind.exc.InvalidDefinitionException;
import com.fasterxml.jackson.databind.exc.InvalidFormatException;
import com.fasterxml.jackson.databind.exc.InvalidTypeIdException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.AnnotatedWithParams;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.util.ClassUtil;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.holdfast.internal.codec.JsonFailure.Problem;
import java.lang.reflect.Executable;
import java.lang.reflect.Member;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A mapper of Jackson 2, with the settings that payloads need whatever its others are. */
public final class Jackson2Mapper implements PayloadMapper {
    private final TypeNotes notes = new TypeNotes();
    private final ObjectMapper mapper;
    private final ObjectMapper nameChecker;

    /** Takes over a mapper that nothing else uses. */
    public Jackson2Mapper(ObjectMapper own) {
        own.getFactory()
                .setStreamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(DEEPEST)
                        .maxStringLength(LONGEST)
                        .maxNameLength(LONGEST)
                        .maxNumberLength(LONGEST)
                        .build())
                .setStreamWriteConstraints(StreamWriteConstraints.builder()
                        .maxNestingDepth(DEEPEST)
                        .build());
        this.mapper = own.setAnnotationIntrospectors(
                        new Jackson2Annotations(own.getSerializationConfig().getAnnotationIntrospector()),
                        new Jackson2Annotations(own.getDeserializationConfig().getAnnotationIntrospector()))
                .setDefaultPropertyInclusion(
                        MapperRules.keepEmptyValues(own.getSerializationConfig().getDefaultPropertyInclusion()))
                .deactivateDefaultTyping()
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                // It would also fail every job that was enqueued before a number or a flag was added to its record.
                .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
                .enable(DeserializationFeature.FAIL_ON_INVALID_SUBTYPE)
                .disable(DeserializationFeature.READ_UNKNOWN_ENUM_VALUES_AS_NULL)
                .disable(DeserializationFeature.READ_UNKNOWN_ENUM_VALUES_USING_DEFAULT_VALUE)
                .disable(DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
                .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .enable(SerializationFeature.WRITE_DATES_WITH_ZONE_ID)
                .disable(SerializationFeature.INDENT_OUTPUT)
                .registerModule(new Jackson2Modules(notes).forPayloads());
        this.nameChecker = mapper.copy().registerModule(Jackson2Modules.forCheckingNames());
    }

    static Jackson2Mapper standard() {
        return new Jackson2Mapper(JsonMapper.builder()
                .addModules(new JavaTimeModule(), new Jdk8Module())
                .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
                .disable(SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
                .build());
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
                    JsonDeserializer<?> in,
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
        List<JsonFailure.Segment> path = thrown instanceof JsonMappingException mapping
                ? mapping.getPath().stream()
                        .map(segment ->
                                new JsonFailure.Segment(segment.getFrom(), segment.getFieldName(), segment.getIndex()))
                        .toList()
                : List.of();
        Throwable cause = thrown.getClass() == JsonMappingException.class && thrown.getCause() != null
                ? thrown.getCause()
                : thrown;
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
        DeserializationConfig config = mapper.getDeserializationConfig();
        AnnotatedClass annotated = config.introspectClassAnnotations(type).getClassInfo();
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
        AnnotationIntrospector writing = mapper.getSerializationConfig().getAnnotationIntrospector();
        AnnotationIntrospector reading = mapper.getDeserializationConfig().getAnnotationIntrospector();
        boolean custom = Stream.of(
                        writing.findSerializer(annotated),
                        writing.findKeySerializer(annotated),
                        writing.findContentSerializer(annotated),
                        writing.findSerializationConverter(annotated),
                        reading.findDeserializer(annotated),
                        reading.findKeyDeserializer(annotated),
                        reading.findContentDeserializer(annotated),
                        reading.findDeserializationConverter(annotated))
                .anyMatch(Objects::nonNull);
        if (annotated instanceof AnnotatedMember member) {
            custom |= writing.hasIgnoreMarker(member)
                    || writing.findSerializationContentConverter(member) != null
                    || reading.findDeserializationContentConverter(member) != null;
        } else if (annotated instanceof AnnotatedClass type) {
            custom |= Boolean.TRUE.equals(writing.isIgnorableType(type));
        }
        return new Element(name, custom, annotated::getAnnotation);
    }

    @Override
    public Stream<String> propertiesOf(Class<?> type) {
        BeanDescription bean = mapper.getSerializationConfig().introspect(mapper.constructType(type));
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
}
