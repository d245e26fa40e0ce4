package dev.holdfast.internal.codec;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lets sealed types go through JSON with no annotations: each kind carries a short name in {@code @kind}. A type's own
 * {@code JsonTypeInfo} and {@code JsonSubTypes} come first.
 */
final class SealedKinds extends JacksonAnnotationIntrospector {
    private static final long serialVersionUID = 1L;

    @Override
    public JsonTypeInfo.@Nullable Value findPolymorphicTypeInfo(MapperConfig<?> config, Annotated annotated) {
        JsonTypeInfo.Value declared = super.findPolymorphicTypeInfo(config, annotated);
        if (declared != null) {
            return declared;
        }
        // A kind is named even where its own class is the declared type, so that a reader of the sealed type knows it.
        return annotated instanceof AnnotatedClass && Kinds.inSealedFamily(annotated.getRawType())
                ? Kinds.BY_NAME
                : null;
    }

    @Override
    public @Nullable List<NamedType> findSubtypes(Annotated annotated) {
        List<NamedType> declared = super.findSubtypes(annotated);
        if (declared != null || !(annotated instanceof AnnotatedClass) || !Kinds.isSealed(annotated.getRawType())) {
            return declared;
        }
        return Kinds.of(annotated.getRawType()).entrySet().stream()
                .map(kind -> new NamedType(kind.getValue(), kind.getKey()))
                .toList();
    }
}
