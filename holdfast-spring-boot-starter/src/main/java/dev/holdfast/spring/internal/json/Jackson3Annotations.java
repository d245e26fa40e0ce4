package dev.holdfast.spring.internal.json;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.holdfast.internal.codec.Kinds;
import dev.holdfast.internal.codec.MapperRules;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.AnnotationIntrospector;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.AnnotatedClass;
import tools.jackson.databind.introspect.AnnotationIntrospectorPair;
import tools.jackson.databind.jsontype.NamedType;

/** An application's annotations as Jackson 3 sees them, with {@link Kinds} and {@link MapperRules} applied. */
final class Jackson3Annotations extends AnnotationIntrospectorPair {
    private static final long serialVersionUID = 1L;

    Jackson3Annotations(AnnotationIntrospector own) {
        super(own, AnnotationIntrospector.nopInstance());
    }

    @Override
    public JsonTypeInfo.@Nullable Value findPolymorphicTypeInfo(MapperConfig<?> config, Annotated annotated) {
        JsonTypeInfo.Value declared = super.findPolymorphicTypeInfo(config, annotated);
        return declared == null && annotated instanceof AnnotatedClass
                ? Kinds.typeInfo(annotated.getRawType())
                : declared;
    }

    @Override
    public @Nullable List<NamedType> findSubtypes(MapperConfig<?> config, Annotated annotated) {
        // Jackson 3 finds the kinds of a sealed type too, but neither at every depth nor by these names.
        List<NamedType> kinds = annotated instanceof AnnotatedClass && !annotated.hasAnnotation(JsonSubTypes.class)
                ? Kinds.subtypes(annotated.getRawType(), NamedType::new)
                : null;
        return kinds == null ? super.findSubtypes(config, annotated) : kinds;
    }

    @Override
    public JsonInclude.Value findPropertyInclusion(MapperConfig<?> config, Annotated annotated) {
        return MapperRules.keepEmptyValues(super.findPropertyInclusion(config, annotated));
    }

    @Override
    public JsonIgnoreProperties.@Nullable Value findPropertyIgnoralByName(MapperConfig<?> config, Annotated annotated) {
        return MapperRules.showUnknownFields(super.findPropertyIgnoralByName(config, annotated));
    }
}
