package dev.holdfast.internal.codec;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.annotation.OptBoolean;
import dev.holdfast.codec.UnknownKindException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How the kinds of a sealed type are named in JSON. This is stored format, so the codecs of Jackson 2 and 3 share it.
 */
public final class Kinds {
    /** Puts a kind's short name in {@code @kind}. */
    public static final JsonTypeInfo.Value BY_NAME =
            JsonTypeInfo.Value.from(ByName.class.getAnnotation(JsonTypeInfo.class));

    @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "@kind", requireTypeIdForSubtypes = OptBoolean.FALSE)
    private interface ByName {}

    private Kinds() {}

    /** Returns the kinds of a sealed type, at any depth, by their stored names. */
    public static Map<String, Class<?>> of(Class<?> sealed) {
        Map<String, Class<?>> kinds = new LinkedHashMap<>();
        collectKinds(sealed, kinds);
        return kinds;
    }

    /** Returns the failure for a kind, or an enum's value, that {@code type} lacks in this version of the program. */
    public static UnknownKindException unknown(Object name, Class<?> type, Exception cause) {
        return new UnknownKindException("This worker knows no '" + name + "' in " + type.getName() + ".", cause);
    }

    private static void collectKinds(Class<?> sealed, Map<String, Class<?>> kinds) {
        for (Class<?> kind : sealed.getPermittedSubclasses()) {
            JsonTypeName annotation = kind.getAnnotation(JsonTypeName.class);
            String name = annotation == null ? kind.getSimpleName() : annotation.value();
            Class<?> other = kinds.put(name, kind);
            if (other != null && other != kind) {
                throw new IllegalArgumentException("%s and %s would both be stored as '%s'. Give one a @JsonTypeName."
                        .formatted(other.getName(), kind.getName(), name));
            }
            if (isSealed(kind)) {
                collectKinds(kind, kinds);
            }
        }
    }

    public static boolean inSealedFamily(@Nullable Class<?> type) {
        return type != null
                && (isSealed(type)
                        || inSealedFamily(type.getSuperclass())
                        || Stream.of(type.getInterfaces()).anyMatch(Kinds::inSealedFamily));
    }

    /** The JDK seals some of its own types, such as an interface of {@code String}, and they are no kinds of job. */
    public static boolean isSealed(Class<?> type) {
        return type.isSealed() && !type.isEnum() && !type.getName().startsWith("java.");
    }
}
