package dev.holdfast.internal.codec;

import java.lang.invoke.MethodType;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What a mapper shows of each class while it builds the class's serializer and deserializer. */
public final class TypeNotes {
    private final Set<Class<?>> custom = ConcurrentHashMap.newKeySet();
    private final Map<Class<?>, FieldNames> fieldNames = new ConcurrentHashMap<>();

    /** Notes the serializer or the deserializer of a class, and returns whether it is one of Jackson's own. */
    public boolean noteHandler(Class<?> type, Object handler) {
        String name = handler.getClass().getName();
        boolean jacksons = name.startsWith("com.fasterxml.jackson.") || name.startsWith("tools.jackson.");
        if (!jacksons && type != Object.class) {
            custom.add(MethodType.methodType(type).wrap().returnType());
        }
        return jacksons;
    }

    public void noteFieldNames(Class<?> type, FieldNames names) {
        fieldNames.put(type, names);
    }

    public Optional<FieldNames> fieldNames(Class<?> type) {
        return Optional.ofNullable(fieldNames.get(type));
    }

    /** Returns whether the application has registered code of its own to write or read a value. */
    boolean hasCustomHandler(Object value) {
        return custom.stream().anyMatch(type -> type.isInstance(value));
    }
}
