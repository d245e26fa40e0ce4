package dev.holdfast.spring.internal.json;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.annotation.OptBoolean;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.AnnotatedClass;
import tools.jackson.databind.introspect.NopAnnotationIntrospector;
import tools.jackson.databind.jsontype.NamedType;

/** Stores each kind of a sealed type under a short name in {@code @kind}, exactly as the core does with Jackson 2. */
final class Jackson3Kinds extends NopAnnotationIntrospector {
    private static final long serialVersionUID = 1L;

    private static final JsonTypeInfo.Value BY_NAME =
            JsonTypeInfo.Value.from(ByName.class.getAnnotation(JsonTypeInfo.class));

    @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "@kind", requireTypeIdForSubtypes = OptBoolean.FALSE)
    private interface ByName {}

    @Override
    public JsonTypeInfo.@Nullable Value findPolymorphicTypeInfo(MapperConfig<?> config, Annotated annotated) {
        return annotated instanceof AnnotatedClass && inSealedFamily(annotated.getRawType()) ? BY_NAME : null;
    }

    @Override
    public @Nullable List<NamedType> findSubtypes(MapperConfig<?> config, Annotated annotated) {
        if (!(annotated instanceof AnnotatedClass)
                || !isSealed(annotated.getRawType())
                || annotated.hasAnnotation(JsonSubTypes.class)) {
            return null;
        }
        Map<String, Class<?>> kinds = new LinkedHashMap<>();
        collectKinds(annotated.getRawType(), kinds);
        return kinds.entrySet().stream()
                .map(kind -> new NamedType(kind.getValue(), kind.getKey()))
                .toList();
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

    private static boolean inSealedFamily(@Nullable Class<?> type) {
        return type != null
                && (isSealed(type)
                        || inSealedFamily(type.getSuperclass())
                        || Stream.of(type.getInterfaces()).anyMatch(Jackson3Kinds::inSealedFamily));
    }

    /** The JDK seals some of its own types, and they are no kinds of job. */
    private static boolean isSealed(Class<?> type) {
        return type.isSealed() && !type.isEnum() && !type.getName().startsWith("java.");
    }
}
