package dev.holdfast.internal.codec;

import com.fasterxml.jackson.annotation.JacksonInject;
import com.fasterxml.jackson.annotation.JsonIdentityInfo;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.holdfast.internal.codec.PayloadMapper.Element;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The names that a class reads, and the rule for a renamed field. A primitive that the JSON lacks would be 0 or false.
 * That is right for a field that was added, but beside a name that the class does not know, it may have been renamed.
 */
public final class FieldNames {
    private static final int MOST_NAMED = 5;

    private final Comparator<String> order;
    private final Set<String> known;
    private final List<Property> primitives = new ArrayList<>();
    private final boolean takesAnyName;

    /** A property that the class can set. Its element has its name in JSON. */
    public record Property(Element element, Class<?> type, List<String> aliases) {
        private List<String> names() {
            List<String> names = new ArrayList<>(aliases);
            names.add(element.name());
            return names;
        }

        private boolean isExpectedInJson() {
            JsonProperty property = element.get(JsonProperty.class);
            return !element.has(JacksonInject.class)
                    && (property == null || property.access() != JsonProperty.Access.WRITE_ONLY);
        }
    }

    /**
     * @param getters the names of all properties, with those that are only written
     * @param ignoredMembers the names of the members that the class is told to skip
     * @param ignoredByName further names that it is told to skip
     * @param takesAnyName whether it has an any-setter, or is made from a map
     */
    public FieldNames(
            Element type,
            List<Property> properties,
            Collection<String> getters,
            Collection<String> ignoredMembers,
            JsonIgnoreProperties.@Nullable Value ignoredByName,
            boolean takesAnyName,
            boolean ignoresCase) {
        Set<String> ignored = new HashSet<>(ignoredMembers);
        if (ignoredByName != null) {
            ignored.addAll(ignoredByName.findIgnoredForDeserialization());
        }
        this.order = ignoresCase ? String.CASE_INSENSITIVE_ORDER : Comparator.naturalOrder();
        this.known = new TreeSet<>(order);
        this.takesAnyName = takesAnyName
                || properties.stream().anyMatch(property -> property.element().has(JsonUnwrapped.class));
        known.addAll(getters);
        known.addAll(ignored);
        addIdNames(type);
        for (Property property : properties) {
            known.addAll(property.names());
            addIdNames(property.element());
            if (property.type().isPrimitive()
                    && property.isExpectedInJson()
                    && !ignored.contains(property.element().name())) {
                primitives.add(property);
            }
        }
    }

    /**
     * Returns the properties that Jackson may read into. It may fill the collection that a getter returns, but if it can
     * set every field, such a getter can only be a second view of one, which would get each element twice.
     *
     * @param isSettable whether a property has a field, a setter or a constructor's parameter
     */
    public static <P> List<P> propertiesToRead(
            Class<?> type, List<P> all, Predicate<P> isSettable, Function<P, String> javaName) {
        List<P> settable = all.stream().filter(isSettable).toList();
        Set<String> names = settable.stream().map(javaName).collect(Collectors.toSet());
        boolean setsEveryField = type.isRecord()
                || PayloadClass.instanceFields(type).map(Field::getName).allMatch(names::contains);
        return setsEveryField ? new ArrayList<>(settable) : all;
    }

    private void addIdNames(Element element) {
        JsonTypeInfo typeId = element.get(JsonTypeInfo.class);
        if (typeId != null) {
            known.add(typeId.property());
        }
        JsonIdentityInfo objectId = element.get(JsonIdentityInfo.class);
        if (objectId != null) {
            known.add(objectId.property());
        }
    }

    boolean knows(String name) {
        return known.contains(name);
    }

    /** Returns whether {@link #check} can ever fail. */
    public boolean needsCheck() {
        return !takesAnyName && !primitives.isEmpty();
    }

    /** Throws if an object with these names looks like one with a renamed primitive. */
    public void check(List<String> present) {
        Set<String> names = new TreeSet<>(order);
        names.addAll(present);
        List<String> lacking = primitives.stream()
                .filter(property -> property.names().stream().noneMatch(names::contains))
                .map(property -> property.element().name())
                .toList();
        List<String> unknown = present.stream().filter(name -> !knows(name)).toList();
        if (!lacking.isEmpty() && !unknown.isEmpty()) {
            throw new UnfitException(
                    ("It lacks the primitive field %s, and has the field %s, which this worker does not know. If the"
                                    + " field was renamed, give it its other name in @JsonAlias. If one was added and"
                                    + " another dropped, name the dropped one in @JsonIgnoreProperties.")
                            .formatted(list(lacking), list(unknown)),
                    true);
        }
    }

    private static String list(List<String> names) {
        return names.stream().limit(MOST_NAMED).map(JsonFailure::quoteName).collect(Collectors.joining(", "));
    }
}
