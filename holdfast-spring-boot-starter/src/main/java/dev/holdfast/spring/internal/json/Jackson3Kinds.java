package dev.holdfast.spring.internal.json;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.holdfast.internal.codec.Kinds;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.AnnotatedClass;
import tools.jackson.databind.introspect.NopAnnotationIntrospector;
import tools.jackson.databind.jsontype.NamedType;

/** Stores each kind of a sealed type under a short name in {@code @kind}, exactly as the core does with Jackson 2. */
final class Jackson3Kinds extends NopAnnotationIntrospector {
    private static final long serialVersionUID = 1L;

    @Override
    public JsonTypeInfo.@Nullable Value findPolymorphicTypeInfo(MapperConfig<?> config, Annotated annotated) {
        return annotated instanceof AnnotatedClass && Kinds.inSealedFamily(annotated.getRawType())
                ? Kinds.BY_NAME
                : null;
    }

    @Override
    public @Nullable List<NamedType> findSubtypes(MapperConfig<?> config, Annotated annotated) {
        if (!(annotated instanceof AnnotatedClass)
                || !Kinds.isSealed(annotated.getRawType())
                || annotated.hasAnnotation(JsonSubTypes.class)) {
            return null;
        }
        return Kinds.of(annotated.getRawType()).entrySet().stream()
                .map(kind -> new NamedType(kind.getValue(), kind.getKey()))
                .toList();
    }
}
