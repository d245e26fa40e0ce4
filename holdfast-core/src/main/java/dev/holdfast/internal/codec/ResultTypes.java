package dev.holdfast.internal.codec;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TimeZone;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out the type that a result would have been declared with. Its class is not enough: a {@code List<Outcome>} must
 * be written as one for its elements to name their kinds, and must be read back as one to be checked.
 */
final class ResultTypes {
    /** The JDK's types whose objects are of classes that nobody declares. */
    private static final List<Class<?>> JDK_TYPES = List.of(
            List.class,
            Set.class,
            Collection.class,
            Map.class,
            Map.Entry.class,
            ZoneId.class,
            TimeZone.class,
            Calendar.class,
            Charset.class,
            Path.class,
            InetAddress.class,
            ByteBuffer.class);

    /** Arguments that are nested deeper are {@code Object}. It also ends the search in a list that holds itself. */
    private static final int DEEPEST_ARGUMENT = 16;

    private final JsonCodecs codecs;

    ResultTypes(JsonCodecs codecs) {
        this.codecs = codecs;
    }

    Type of(Object result) {
        return commonType(List.of(result), 0);
    }

    private Type commonType(Collection<Object> values, int depth) {
        List<Class<?>> classes = values.stream()
                .<Class<?>>map(Object::getClass)
                .distinct()
                .<Class<?>>map(ResultTypes::declarable)
                .distinct()
                .toList();
        if (classes.isEmpty() || depth > DEEPEST_ARGUMENT) {
            return Object.class;
        }
        Class<?> common = classes.size() == 1 ? classes.get(0) : commonFamily(classes);
        List<Type> arguments = IntStream.range(0, common.getTypeParameters().length)
                .mapToObj(index -> commonType(partsFor(values, common, index), depth + 1))
                .toList();
        // A raw type is read by the bounds of its variables.
        return arguments.stream().allMatch(Object.class::equals) ? common : new Generic(common, arguments);
    }

    private static Class<?> declarable(Class<?> type) {
        if (Enum.class.isAssignableFrom(type) && !type.isEnum()) {
            return type.getSuperclass();
        }
        boolean isOwnType = !Types.isJdk(type) && type.getTypeParameters().length == 0 && !type.isAnonymousClass();
        return JDK_TYPES.stream()
                .filter(general -> !isOwnType && general.isAssignableFrom(type))
                .findFirst()
                .orElse(type.isAnonymousClass() ? type.getSuperclass() : type);
    }

    /** Classes that differ can only be told apart in JSON if they have a supertype that names its kinds. */
    private Class<?> commonFamily(List<Class<?>> classes) {
        return supertypes(classes.get(0))
                .filter(family -> classes.stream().allMatch(family::isAssignableFrom))
                .filter(family -> family == Collection.class
                        || Kinds.isSealed(family)
                        || (!Types.isJdk(family)
                                && codecs.mapper().annotationsOf(family).type().has(JsonTypeInfo.class)))
                .findFirst()
                .orElse(Object.class);
    }

    private static Stream<Class<?>> supertypes(Class<?> type) {
        return Stream.concat(
                Stream.of(type), directSupertypes(type).flatMap(parent -> supertypes(Types.rawClass(parent))));
    }

    private static Stream<Type> directSupertypes(Class<?> type) {
        return Stream.concat(Stream.ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()));
    }

    /** Returns the parts of some values of a generic class that stand for one of its type variables. */
    private Collection<Object> partsFor(Collection<Object> values, Class<?> generic, int index) {
        Set<Object> parts = Collections.newSetFromMap(new IdentityHashMap<>());
        Set<Object> open = Collections.newSetFromMap(new IdentityHashMap<>());
        values.forEach(value -> partsFor(value, generic, index, open).forEach(parts::add));
        return parts;
    }

    /** @param open the objects on the path to here, which end the search in a cycle or a chain that is too long */
    private List<Object> partsFor(Object value, Class<?> generic, int index, Set<Object> open) {
        if (value instanceof Collection<?> elements) {
            return present(elements.stream());
        }
        if (value instanceof Map<?, ?> map) {
            return present((index == 0 ? map.keySet() : map.values()).stream());
        }
        if (value instanceof Map.Entry<?, ?> entry) {
            return present(Stream.of(index == 0 ? entry.getKey() : entry.getValue()));
        }
        if (value instanceof Optional<?> optional) {
            return present(optional.stream());
        }
        List<Object> parts = new ArrayList<>();
        List<Field> fields = codecs.describe(value.getClass()).fields();
        if (fields != null && open.size() < DEEPEST_ARGUMENT && open.add(value)) {
            Set<Type> variables = sameVariables(value.getClass(), generic.getTypeParameters()[index]);
            for (Field field : fields) {
                collect(field.getGenericType(), read(field, value), variables, parts, open);
            }
            open.remove(value);
        }
        return parts;
    }

    private void collect(
            Type declared, @Nullable Object value, Set<Type> variables, List<Object> parts, Set<Object> open) {
        if (value == null) {
            return;
        }
        if (variables.contains(declared)) {
            parts.add(value);
        } else if (declared instanceof WildcardType wildcard) {
            collect(wildcard.getUpperBounds()[0], value, variables, parts, open);
        } else if (declared instanceof GenericArrayType array) {
            for (Object element : (Object[]) value) {
                collect(array.getGenericComponentType(), element, variables, parts, open);
            }
        } else if (declared instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            for (int i = 0; i < arguments.length; i++) {
                for (Object part : partsFor(value, Types.rawClass(generic), i, open)) {
                    collect(arguments[i], part, variables, parts, open);
                }
            }
        }
    }

    /** Returns a variable with those that a class passes to it, or it to them: both Ts of {@code Ok<T> extends R<T>}. */
    private static Set<Type> sameVariables(Class<?> type, TypeVariable<?> variable) {
        Set<Type> same = new HashSet<>(Set.of(variable));
        List<Type> parents =
                supertypes(type).flatMap(ResultTypes::directSupertypes).toList();
        for (int before = 0; before != same.size(); ) {
            before = same.size();
            for (Type parent : parents) {
                Type[] own = Types.rawClass(parent).getTypeParameters();
                Type[] given = parent instanceof ParameterizedType generic ? generic.getActualTypeArguments() : own;
                for (int i = 0; i < own.length; i++) {
                    if (given[i] instanceof TypeVariable && (same.contains(own[i]) || same.contains(given[i]))) {
                        same.addAll(List.of(own[i], given[i]));
                    }
                }
            }
        }
        return same;
    }

    private static List<Object> present(Stream<?> values) {
        return values.filter(Objects::nonNull).map(Object.class::cast).toList();
    }

    private static @Nullable Object read(Field field, Object owner) {
        try {
            return field.get(owner);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException("The fields of a PayloadClass are accessible.", e);
        }
    }

    private record Generic(Class<?> raw, List<Type> arguments) implements ParameterizedType {
        @Override
        public Type[] getActualTypeArguments() {
            return arguments.toArray(Type[]::new);
        }

        @Override
        public Type getRawType() {
            return raw;
        }

        @Override
        public @Nullable Type getOwnerType() {
            return raw.getDeclaringClass();
        }
    }
}
