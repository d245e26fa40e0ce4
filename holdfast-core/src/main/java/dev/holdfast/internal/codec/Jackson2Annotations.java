package dev.holdfast.internal.codec;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.AnnotationIntrospector;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.AnnotationIntrospectorPair;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An application's annotations as Jackson 2 sees them, with {@link Kinds} and {@link MapperRules} applied. */
final class Jackson2Annotations extends AnnotationIntrospectorPair {
    private static final long serialVersionUID = 1L;

    Jackson2Annotations(AnnotationIntrospector own) {
        super(own, new SealedKinds());
    }

    @Override
    public JsonInclude.Value findPropertyInclusion(Annotated annotated) {
        return MapperRules.keepEmptyValues(super.findPropertyInclusion(annotated));
    }

    @Override
    public JsonIgnoreProperties.@Nullable Value findPropertyIgnoralByName(MapperConfig<?> config, Annotated annotated) {
        return MapperRules.showUnknownFields(super.findPropertyIgnoralByName(config, annotated));
    }

    /** Jackson 2 builds a type's resolver in the introspector that finds its type info, so this has to be one. */
    private static final class SealedKinds extends JacksonAnnotationIntrospector {
        private static final long serialVersionUID = 1L;

        @Override
        public JsonTypeInfo.@Nullable Value findPolymorphicTypeInfo(MapperConfig<?> config, Annotated annotated) {
            JsonTypeInfo.Value declared = super.findPolymorphicTypeInfo(config, annotated);
            return declared == null && annotated instanceof AnnotatedClass
                    ? Kinds.typeInfo(annotated.getRawType())
                    : declared;
        }

        @Override
        public @Nullable List<NamedType> findSubtypes(Annotated annotated) {
            List<NamedType> declared = super.findSubtypes(annotated);
            return declared == null && annotated instanceof AnnotatedClass
                    ? Kinds.subtypes(annotated.getRawType(), NamedType::new)
                    : declared;
        }
    }
}
