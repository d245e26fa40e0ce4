package dev.holdfast.internal.codec;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.annotation.OptBoolean;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How the kinds of a sealed type are named in JSON. This is stored format, so the codecs of Jackson 2 and 3 share it.
 */
public final class Kinds {
    /** Puts a kind's short name in {@code @kind}. */
    private static final JsonTypeInfo.Value BY_NAME =
            JsonTypeInfo.Value.from(ByName.class.getAnnotation(JsonTypeInfo.class));

    @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "@kind", requireTypeIdForSubtypes = OptBoolean.FALSE)
    private interface ByName {}

    private Kinds() {}

    /**
     * Returns how a class that has no {@code JsonTypeInfo} names its kind, if it does. A kind is named even where its
     * own class is the declared type, so that a reader of the sealed type knows it.
     */
    public static JsonTypeInfo.@Nullable Value typeInfo(Class<?> type) {
        return inSealedFamily(type) ? BY_NAME : null;
    }

    /**
     * Returns the kinds of a sealed type, at any depth, each made from its class and its stored name. It returns null
     * for any other type.
     */
    public static <N> @Nullable List<N> subtypes(Class<?> type, BiFunction<Class<?>, String, N> named) {
        if (!isSealed(type)) {
            return null;
        }
        Map<String, Class<?>> kinds = new LinkedHashMap<>();
        collectKinds(type, kinds);
        return kinds.entrySet().stream()
                .map(kind -> named.apply(kind.getValue(), kind.getKey()))
                .toList();
    }

    private static void collectKinds(Class<?> sealed, Map<String, Class<?>> kinds) {
        for (Class<?> kind : sealed.getPermittedSubclasses()) {
            JsonTypeName annotation = kind.getAnnotation(JsonTypeName.class);
            String name = annotation == null ? kind.getSimpleName() : annotation.value();
            Class<?> other = kinds.put(name, kind);
            if (other != null && other != kind) {
                throw new UnfitException("%s and %s would both be stored as '%s'. Give one a @JsonTypeName."
                        .formatted(other.getName(), kind.getName(), name));
            }
            if (isSealed(kind)) {
                collectKinds(kind, kinds);
            }
        }
    }

    private static boolean inSealedFamily(@Nullable Class<?> type) {
        return type != null
                && (isSealed(type)
                        || inSealedFamily(type.getSuperclass())
                        || Stream.of(type.getInterfaces()).anyMatch(Kinds::inSealedFamily));
    }

    /** The JDK seals some of its own types, such as an interface of {@code String}, and they are no kinds of job. */
    static boolean isSealed(Class<?> type) {
        return type.isSealed() && !type.isEnum() && !type.getName().startsWith("java.");
    }
}
