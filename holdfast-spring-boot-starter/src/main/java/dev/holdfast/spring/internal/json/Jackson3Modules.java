package dev.holdfast.spring.internal.json;

import com.fasterxml.jackson.annotation.JsonFormat;
import dev.holdfast.internal.codec.FieldNames;
import dev.holdfast.internal.codec.MapperRules;
import dev.holdfast.internal.codec.Numbers;
import dev.holdfast.internal.codec.PayloadMapper.Element;
import dev.holdfast.internal.codec.TypeNotes;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.util.JsonParserDelegate;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.PropertyName;
import tools.jackson.databind.SerializationConfig;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.deser.ValueDeserializerModifier;
import tools.jackson.databind.deser.bean.BeanDeserializerBase;
import tools.jackson.databind.deser.jackson.JsonNodeDeserializer;
import tools.jackson.databind.deser.std.DelegatingDeserializer;
import tools.jackson.databind.ext.javatime.ser.OffsetDateTimeSerializer;
import tools.jackson.databind.ext.javatime.ser.ZonedDateTimeSerializer;
import tools.jackson.databind.ext.jdk8.OptionalDoubleDeserializer;
import tools.jackson.databind.ext.jdk8.OptionalIntDeserializer;
import tools.jackson.databind.ext.jdk8.OptionalLongDeserializer;
import tools.jackson.databind.introspect.BeanPropertyDefinition;
import tools.jackson.databind.jsontype.TypeDeserializer;
import tools.jackson.databind.module.SimpleDeserializers;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.ser.ValueSerializerModifier;
import tools.jackson.databind.ser.std.StdScalarSerializer;
import tools.jackson.databind.type.ArrayType;
import tools.jackson.databind.type.ReferenceType;
import tools.jackson.databind.util.NameTransformer;
import tools.jackson.databind.util.TokenBuffer;

/** Hooks {@link Numbers}, {@link FieldNames} and {@link MapperRules} into Jackson 3. */
@SuppressWarnings("serial") // Jackson's classes are Serializable, but these are never serialized.
final class Jackson3Modules {
    private final TypeNotes notes;

    Jackson3Modules(TypeNotes notes) {
        this.notes = notes;
    }

    SimpleModule forPayloads() {
        SimpleModule module = new SimpleModule()
                .setSerializerModifier(new Writing())
                .setDeserializerModifier(new Reading())
                .addAbstractTypeMapping(Set.class, LinkedHashSet.class);
        module.setDeserializers(new SimpleDeserializers() {
            @Override
            public ValueDeserializer<?> findTreeNodeDeserializer(
                    JavaType type, DeserializationConfig config, BeanDescription.Supplier bean) {
                return new AnyNumber(JsonNodeDeserializer.getDeserializer(type.getRawClass()));
            }

            /** These are Jackson's own, but it shows them to a modifier only if they come from a module. */
            @Override
            public @Nullable ValueDeserializer<?> findReferenceDeserializer(
                    ReferenceType type,
                    DeserializationConfig config,
                    BeanDescription.Supplier bean,
                    TypeDeserializer contentKinds,
                    ValueDeserializer<?> content) {
                return Map.<Class<?>, ValueDeserializer<?>>of(
                                OptionalInt.class, new OptionalIntDeserializer(),
                                OptionalLong.class, new OptionalLongDeserializer(),
                                OptionalDouble.class, new OptionalDoubleDeserializer())
                        .get(type.getRawClass());
            }
        });
        return module;
    }

    /** This is for a mapper of its own. It buffers every object, and hides beans from the application's modules. */
    static SimpleModule forCheckingNames() {
        return new SimpleModule().setDeserializerModifier(new ValueDeserializerModifier() {
            @Override
            public ValueDeserializer<?> modifyDeserializer(
                    DeserializationConfig config, BeanDescription.Supplier bean, ValueDeserializer<?> deserializer) {
                if (deserializer instanceof BeanDeserializerBase beans) {
                    FieldNames names = fieldNames(config, bean.get(), beans);
                    return names.needsCheck() ? new NameChecking(deserializer, names) : deserializer;
                }
                return deserializer;
            }
        });
    }

    private static FieldNames fieldNames(
            DeserializationConfig config, BeanDescription bean, BeanDeserializerBase beans) {
        List<FieldNames.Property> properties = new ArrayList<>();
        beans.properties()
                .forEachRemaining(property -> properties.add(new FieldNames.Property(
                        new Element(property.getName(), false, property::getAnnotation),
                        property.getType().getRawClass(),
                        property.findAliases(config).stream()
                                .map(PropertyName::getSimpleName)
                                .toList())));
        return new FieldNames(
                new Element("", false, bean.getClassInfo()::getAnnotation),
                properties,
                bean.findProperties().stream()
                        .map(BeanPropertyDefinition::getName)
                        .toList(),
                bean.getIgnoredPropertyNames(),
                config.getDefaultPropertyIgnorals(bean.getBeanClass(), bean.getClassInfo()),
                beans.hasAnySetter() || beans.getValueInstantiator().canCreateUsingDelegate(),
                beans.isCaseInsensitive() || config.isEnabled(MapperFeature.ACCEPT_CASE_INSENSITIVE_PROPERTIES));
    }

    private final class Writing extends ValueSerializerModifier {
        @Override
        public ValueSerializer<?> modifySerializer(
                SerializationConfig config, BeanDescription.Supplier bean, ValueSerializer<?> serializer) {
            notes.noteHandler(bean.getBeanClass(), serializer);
            return serializer == OffsetDateTimeSerializer.INSTANCE || serializer == ZonedDateTimeSerializer.INSTANCE
                    ? new ZoneKeeping(serializer)
                    : serializer;
        }
    }

    private static final class ZoneKeeping extends StdScalarSerializer<Object> {
        private final ValueSerializer<?> standard;

        ZoneKeeping(ValueSerializer<?> standard) {
            super(standard.handledType(), false);
            this.standard = standard;
        }

        @Override
        public ValueSerializer<?> createContextual(SerializationContext context, @Nullable BeanProperty property) {
            JsonFormat.Value format = findFormatOverrides(context, property, handledType());
            return MapperRules.isChosen(format) ? context.handlePrimaryContextualization(standard, property) : this;
        }

        @Override
        public void serialize(Object time, JsonGenerator json, SerializationContext context) {
            json.writeString(MapperRules.withZone(time));
        }
    }

    private final class Reading extends ValueDeserializerModifier {
        @Override
        public List<BeanPropertyDefinition> updateProperties(
                DeserializationConfig config, BeanDescription.Supplier bean, List<BeanPropertyDefinition> properties) {
            return FieldNames.propertiesToRead(
                    bean.getBeanClass(),
                    properties,
                    each -> each.hasField() || each.hasSetter() || each.hasConstructorParameter(),
                    BeanPropertyDefinition::getInternalName);
        }

        @Override
        public ValueDeserializer<?> modifyDeserializer(
                DeserializationConfig config, BeanDescription.Supplier bean, ValueDeserializer<?> deserializer) {
            if (deserializer instanceof BeanDeserializerBase beans) {
                notes.noteFieldNames(bean.getBeanClass(), fieldNames(config, bean.get(), beans));
            }
            return exact(bean.getBeanClass(), deserializer);
        }

        @Override
        public ValueDeserializer<?> modifyArrayDeserializer(
                DeserializationConfig config,
                ArrayType type,
                BeanDescription.Supplier bean,
                ValueDeserializer<?> deserializer) {
            return exact(type.getRawClass(), deserializer);
        }

        @Override
        public ValueDeserializer<?> modifyReferenceDeserializer(
                DeserializationConfig config,
                ReferenceType type,
                BeanDescription.Supplier bean,
                ValueDeserializer<?> deserializer) {
            return exact(type.getRawClass(), deserializer);
        }

        private ValueDeserializer<?> exact(Class<?> described, ValueDeserializer<?> deserializer) {
            if (!notes.noteHandler(described, deserializer)) {
                return deserializer;
            }
            // Jackson has one description for a primitive and its box.
            Class<?> type = described.isPrimitive() ? deserializer.handledType() : described;
            if (type == Number.class) {
                return new AnyNumber(deserializer);
            }
            return Numbers.of(type)
                    .<ValueDeserializer<?>>map(numbers -> new Exact(deserializer, numbers, type))
                    .orElse(deserializer);
        }
    }

    /** Reads a number, or an array of them, of a declared type. */
    private static final class Exact extends DelegatingDeserializer {
        private final Numbers numbers;
        private final Class<?> type;

        Exact(ValueDeserializer<?> standard, Numbers numbers, Class<?> type) {
            super(standard);
            this.numbers = numbers;
            this.type = type;
        }

        @Override
        protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> standard) {
            return new Exact(standard, numbers, type);
        }

        @Override
        public Object deserialize(JsonParser json, DeserializationContext context) {
            if (!type.isArray()) {
                check(json, type);
                if (!numbers.takesIntegers() || !json.hasToken(JsonToken.VALUE_NUMBER_FLOAT)) {
                    return super.deserialize(json, context);
                }
            }
            JsonParser exact = new JsonParserDelegate(json) {
                @Override
                public JsonToken nextToken() {
                    JsonToken token = super.nextToken();
                    check(json, type.isArray() ? type.getComponentType() : type);
                    return token;
                }

                @Override
                public long getValueAsLong() {
                    return Numbers.toLong(json.getString());
                }
            };
            return super.deserialize(exact, context);
        }

        private void check(JsonParser json, Class<?> target) {
            JsonToken token = json.currentToken();
            if (token == JsonToken.VALUE_NULL && target.isPrimitive()) {
                throw Numbers.nullFor(target);
            }
            if (token == JsonToken.VALUE_NUMBER_FLOAT
                    || token == JsonToken.VALUE_STRING
                    || (token == JsonToken.VALUE_NUMBER_INT && !numbers.takesIntegers())) {
                numbers.check(json.getString(), target);
            }
        }

        @Override
        public Object getNullValue(DeserializationContext context) {
            if (type.isPrimitive()) {
                throw Numbers.nullFor(type);
            }
            return super.getNullValue(context);
        }
    }

    /**
     * Reads a {@code Number} or a {@code JsonNode}, in which a fraction is a {@code BigDecimal} if a {@code double} cannot
     * hold it. Jackson also reads a {@code Number} where no type is declared.
     */
    private static final class AnyNumber extends DelegatingDeserializer {
        AnyNumber(ValueDeserializer<?> standard) {
            super(standard);
        }

        @Override
        protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> standard) {
            return new AnyNumber(standard);
        }

        @Override
        public Object deserialize(JsonParser json, DeserializationContext context) {
            JsonParser exact = new JsonParserDelegate(json) {
                @Override
                public NumberTypeFP getNumberTypeFP() {
                    return needsDecimal() ? NumberTypeFP.BIG_DECIMAL : super.getNumberTypeFP();
                }

                @Override
                public Number getNumberValue() {
                    return needsDecimal() ? Numbers.decimal(json.getString()) : super.getNumberValue();
                }

                private boolean needsDecimal() {
                    return json.hasToken(JsonToken.VALUE_NUMBER_FLOAT) && !Numbers.isDouble(json.getString());
                }
            };
            return super.deserialize(exact, context);
        }
    }

    private static final class NameChecking extends DelegatingDeserializer {
        private final FieldNames names;

        NameChecking(ValueDeserializer<?> beans, FieldNames names) {
            super(beans);
            this.names = names;
        }

        @Override
        protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> beans) {
            return new NameChecking(beans, names);
        }

        /** An unwrapped object has its owner's fields among its own. */
        @Override
        @SuppressWarnings("unchecked") // Jackson's own signature does the same.
        public ValueDeserializer<Object> unwrappingDeserializer(
                DeserializationContext context, NameTransformer transformer) {
            return (ValueDeserializer<Object>) getDelegatee().unwrappingDeserializer(context, transformer);
        }

        @Override
        public Object deserialize(JsonParser json, DeserializationContext context) {
            // Jackson is already inside an object whose kind it has read.
            JsonToken token = json.isExpectedStartObjectToken() ? json.nextToken() : json.currentToken();
            if (token != JsonToken.PROPERTY_NAME && token != JsonToken.END_OBJECT) {
                return super.deserialize(json, context);
            }
            List<String> present = new ArrayList<>();
            TokenBuffer copy = context.bufferForInputBuffering(json);
            copy.writeStartObject();
            for (; token == JsonToken.PROPERTY_NAME; token = json.nextToken()) {
                present.add(json.currentName());
                copy.copyCurrentStructure(json);
            }
            copy.writeEndObject();
            names.check(present);
            JsonParser replay = copy.asParserOnFirstToken(context, json);
            return super.deserialize(replay, context);
        }
    }
}
