package dev.holdfast.internal.codec;

import com.fasterxml.jackson.annotation.JacksonInject;
import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonFilter;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonGetter;
import com.fasterxml.jackson.annotation.JsonIdentityInfo;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonIncludeProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeId;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.holdfast.internal.codec.PayloadMapper.Annotations;
import dev.holdfast.internal.codec.PayloadMapper.Element;
import java.lang.annotation.Annotation;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a class that must arrive as they were sent. Those are all but the ones that the application has decided
 * about: it has left them out, or has chosen a format or code of its own for them.
 */
final class PayloadClass {
    private static final Pattern ACCESSOR_PREFIX = Pattern.compile("^(get|set|is)(?=\\p{Lu})");

    /** With one of these, a record's JSON is not simply its components, or one of them may choose its class. */
    private static final List<Class<? extends Annotation>> RESHAPING = List.of(
            JsonAnyGetter.class,
            JsonAnySetter.class,
            JsonCreator.class,
            JsonFormat.class,
            JsonGetter.class,
            JsonIdentityInfo.class,
            JsonTypeId.class,
            JsonTypeInfo.class,
            JsonUnwrapped.class,
            JsonValue.class);

    private final boolean custom;
    private final boolean hasEquals;
    private final @Nullable List<Field> fields;
    private final Set<String> properties;
    private final @Nullable PlainRecord plainRecord;

    /** A record that Jackson writes by its accessors, and reads by its canonical constructor. */
    record PlainRecord(List<Method> accessors, Constructor<?> constructor) {}

    PayloadClass(Class<?> type, PayloadMapper mapper) {
        Annotations annotations = mapper.annotationsOf(type);
        this.custom = annotations.type().custom() || annotations.type().has(JsonFilter.class);
        this.hasEquals = Stream.of(type.getMethods())
                .anyMatch(method -> method.getName().equals("equals") && method.getDeclaringClass() != Object.class);
        List<Field> compared = instanceFields(type)
                .filter(field -> !Modifier.isTransient(field.getModifiers()))
                .filter(field -> !isDecided(field, annotations))
                .toList();
        this.fields = !Types.isJdk(type) && open(compared, mapper) ? compared : null;
        this.properties = fields == null || custom ? Set.of() : propertiesOf(type, mapper);
        this.plainRecord = fields != null && !custom && isPlainRecord(type, compared, annotations)
                ? plainRecord(type, mapper)
                : null;
    }

    /** Returns the instance fields of a class and its superclasses, apart from those of the JDK. */
    static Stream<Field> instanceFields(Class<?> type) {
        return Stream.<Class<?>>iterate(type, each -> each != null && !Types.isJdk(each), Class::getSuperclass)
                .flatMap(each -> Stream.of(each.getDeclaredFields()))
                .filter(field -> !Modifier.isStatic(field.getModifiers()) && !field.isSynthetic());
    }

    /** Returns whether the application has decided about the class as a whole. */
    boolean isCustom() {
        return custom;
    }

    boolean hasEquals() {
        return hasEquals;
    }

    /** Returns the fields, which are accessible, or null if the class keeps them to itself. */
    @Nullable
    List<Field> fields() {
        return fields;
    }

    boolean isProperty(Field field) {
        return properties.contains(normalize(field.getName()));
    }

    @Nullable
    PlainRecord plainRecord() {
        return plainRecord;
    }

    private static Set<String> propertiesOf(Class<?> type, PayloadMapper mapper) {
        try {
            return mapper.propertiesOf(type).map(PayloadClass::normalize).collect(Collectors.toSet());
        } catch (RuntimeException noBean) {
            // The value of a field that Jackson never sees need not be of a class that it accepts.
            return Set.of();
        }
    }

    private static boolean open(List<? extends Member> members, PayloadMapper mapper) {
        try {
            members.forEach(mapper::open);
            return true;
        } catch (IllegalArgumentException closed) {
            return false;
        }
    }

    private static boolean isDecided(Field field, Annotations annotations) {
        String name = normalize(field.getName());
        Set<String> names = new HashSet<>(Set.of(name));
        for (Element member : annotations.members()) {
            JsonProperty property = member.get(JsonProperty.class);
            // A constructor's parameter may have no name but that in its annotation.
            if (normalize(member.name()).equals(name)
                    || (property != null && normalize(property.value()).equals(name))) {
                if (isDecided(member)) {
                    return true;
                }
                if (property != null) {
                    names.add(normalize(property.value()));
                }
            }
        }
        JsonIgnoreProperties.Value ignored = annotations.ignored();
        JsonIncludeProperties.Value included = annotations.included();
        return (ignored != null && normalize(ignored.getIgnored()).stream().anyMatch(names::contains))
                || (included != null
                        && included.getIncluded() != null
                        && normalize(included.getIncluded()).stream().noneMatch(names::contains));
    }

    private static boolean isDecided(Element member) {
        JsonProperty property = member.get(JsonProperty.class);
        JsonIgnoreProperties ignored = member.get(JsonIgnoreProperties.class);
        return member.custom()
                || member.has(JacksonInject.class)
                || member.has(JsonFilter.class)
                || member.has(JsonIncludeProperties.class)
                || (ignored != null && ignored.value().length > 0)
                || MapperRules.isChosen(JsonFormat.Value.from(member.get(JsonFormat.class)))
                || (property != null
                        && (property.access() == JsonProperty.Access.READ_ONLY
                                || property.access() == JsonProperty.Access.WRITE_ONLY));
    }

    private static boolean isPlainRecord(Class<?> type, List<Field> compared, Annotations annotations) {
        if (!type.isRecord() || compared.size() != type.getRecordComponents().length) {
            return false;
        }
        Set<String> components = compared.stream().map(Field::getName).collect(Collectors.toSet());
        Set<String> alike = normalize(components);
        return RESHAPING.stream().noneMatch(annotations.type()::has)
                && annotations.members().stream()
                        .noneMatch(member -> RESHAPING.stream().anyMatch(member::has)
                                // Such a method may stand in for a component's accessor.
                                || (!components.contains(member.name())
                                        && (member.has(JsonProperty.class)
                                                || alike.contains(normalize(member.name())))));
    }

    private static @Nullable PlainRecord plainRecord(Class<?> type, PayloadMapper mapper) {
        RecordComponent[] components = type.getRecordComponents();
        List<Method> accessors =
                Stream.of(components).map(RecordComponent::getAccessor).toList();
        try {
            Constructor<?> canonical = type.getDeclaredConstructor(
                    Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
            // The equals that a record is given is final. One that the application wrote may look at an id alone.
            boolean comparesAll =
                    Modifier.isFinal(type.getMethod("equals", Object.class).getModifiers());
            return comparesAll && open(accessors, mapper) && open(List.of(canonical), mapper)
                    ? new PlainRecord(accessors, canonical)
                    : null;
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException("Every record has a canonical constructor and an equals.", e);
        }
    }

    private static Set<String> normalize(Set<String> names) {
        return names.stream().map(PayloadClass::normalize).collect(Collectors.toSet());
    }

    /** Gives one name to a field, its accessors and its name in JSON: fileName, getFileName and file_name. */
    private static String normalize(String name) {
        return ACCESSOR_PREFIX
                .matcher(name)
                .replaceFirst("")
                .replace("_", "")
                .replace("-", "")
                .toLowerCase(Locale.ROOT);
    }
}
