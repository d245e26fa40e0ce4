package dev.holdfast.internal.codec;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.annotation.OptBoolean;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lets sealed types go through JSON with no annotations: each kind carries a short name in {@code @kind}. A type's own
 * {@code JsonTypeInfo} and {@code JsonSubTypes} come first.
 */
final class SealedKinds extends JacksonAnnotationIntrospector {
    private static final long serialVersionUID = 1L;

    private static final JsonTypeInfo.Value BY_NAME =
            JsonTypeInfo.Value.from(ByName.class.getAnnotation(JsonTypeInfo.class));

    @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "@kind", requireTypeIdForSubtypes = OptBoolean.FALSE)
    private interface ByName {}

    @Override
    public JsonTypeInfo.@Nullable Value findPolymorphicTypeInfo(MapperConfig<?> config, Annotated annotated) {
        JsonTypeInfo.Value declared = super.findPolymorphicTypeInfo(config, annotated);
        if (declared != null) {
            return declared;
        }
        // A kind is named even where its own class is the declared type, so that a reader of the sealed type knows it.
        return annotated instanceof AnnotatedClass && inSealedFamily(annotated.getRawType()) ? BY_NAME : null;
    }

    @Override
    public @Nullable List<NamedType> findSubtypes(Annotated annotated) {
        List<NamedType> declared = super.findSubtypes(annotated);
        if (declared != null || !(annotated instanceof AnnotatedClass) || !isSealed(annotated.getRawType())) {
            return declared;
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
                        || Stream.of(type.getInterfaces()).anyMatch(SealedKinds::inSealedFamily));
    }

    /** The JDK seals some of its own types, such as an interface of {@code String}, and they are no kinds of job. */
    private static boolean isSealed(Class<?> type) {
        return type.isSealed() && !type.isEnum() && !type.getName().startsWith("java.");
    }
}
