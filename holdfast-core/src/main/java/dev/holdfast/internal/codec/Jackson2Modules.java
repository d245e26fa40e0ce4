package dev.holdfast.internal.codec;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.PropertyName;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBase;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.deser.std.JsonNodeDeserializer;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.module.SimpleDeserializers;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.BeanSerializerModifier;
import com.fasterxml.jackson.databind.ser.ContextualSerializer;
import com.fasterxml.jackson.databind.ser.std.StdScalarSerializer;
import com.fasterxml.jackson.databind.type.ArrayType;
import com.fasterxml.jackson.databind.type.ReferenceType;
import com.fasterxml.jackson.databind.util.NameTransformer;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import com.fasterxml.jackson.datatype.jsr310.ser.OffsetDateTimeSerializer;
import com.fasterxml.jackson.datatype.jsr310.ser.ZonedDateTimeSerializer;
import dev.holdfast.internal.codec.PayloadMapper.Element;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Hooks {@link Numbers}, {@link FieldNames} and {@link MapperRules} into Jackson 2. */
@SuppressWarnings("serial") // Jackson's classes are Serializable, but these are never serialized.
final class Jackson2Modules {
    private final TypeNotes notes;

    Jackson2Modules(TypeNotes notes) {
        this.notes = notes;
    }

    SimpleModule forPayloads() {
        SimpleModule module = new SimpleModule()
                .setSerializerModifier(new Writing())
                .setDeserializerModifier(new Reading())
                .addAbstractTypeMapping(Set.class, LinkedHashSet.class);
        module.setDeserializers(new SimpleDeserializers() {
            @Override
            public JsonDeserializer<?> findTreeNodeDeserializer(
                    Class<? extends JsonNode> type, DeserializationConfig config, BeanDescription bean) {
                return new AnyNumber(JsonNodeDeserializer.getDeserializer(type));
            }
        });
        return module;
    }

    /** This is for a mapper of its own. It buffers every object, and hides beans from the application's modules. */
    static SimpleModule forCheckingNames() {
        return new SimpleModule().setDeserializerModifier(new BeanDeserializerModifier() {
            @Override
            public JsonDeserializer<?> modifyDeserializer(
                    DeserializationConfig config, BeanDescription bean, JsonDeserializer<?> deserializer) {
                if (deserializer instanceof BeanDeserializerBase beans) {
                    FieldNames names = fieldNames(config, bean, beans);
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
                bean.findAnySetterAccessor() != null
                        || beans.getValueInstantiator().canCreateUsingDelegate(),
                beans.isCaseInsensitive() || config.isEnabled(MapperFeature.ACCEPT_CASE_INSENSITIVE_PROPERTIES));
    }

    private final class Writing extends BeanSerializerModifier {
        @Override
        public JsonSerializer<?> modifySerializer(
                SerializationConfig config, BeanDescription bean, JsonSerializer<?> serializer) {
            notes.noteHandler(bean.getBeanClass(), serializer);
            return serializer == OffsetDateTimeSerializer.INSTANCE || serializer == ZonedDateTimeSerializer.INSTANCE
                    ? new ZoneKeeping(serializer)
                    : serializer;
        }
    }

    private static final class ZoneKeeping extends StdScalarSerializer<Object> implements ContextualSerializer {
        private final JsonSerializer<?> standard;

        ZoneKeeping(JsonSerializer<?> standard) {
            super(standard.handledType(), false);
            this.standard = standard;
        }

        @Override
        public JsonSerializer<?> createContextual(SerializerProvider context, @Nullable BeanProperty property)
                throws JsonMappingException {
            JsonFormat.Value format = findFormatOverrides(context, property, handledType());
            return MapperRules.isChosen(format) ? context.handlePrimaryContextualization(standard, property) : this;
        }

        @Override
        public void serialize(Object time, JsonGenerator json, SerializerProvider context) throws IOException {
            json.writeString(MapperRules.withZone(time));
        }
    }

    private final class Reading extends BeanDeserializerModifier {
        @Override
        public List<BeanPropertyDefinition> updateProperties(
                DeserializationConfig config, BeanDescription bean, List<BeanPropertyDefinition> properties) {
            return FieldNames.propertiesToRead(
                    bean.getBeanClass(),
                    properties,
                    each -> each.hasField() || each.hasSetter() || each.hasConstructorParameter(),
                    BeanPropertyDefinition::getInternalName);
        }

        @Override
        public JsonDeserializer<?> modifyDeserializer(
                DeserializationConfig config, BeanDescription bean, JsonDeserializer<?> deserializer) {
            if (deserializer instanceof BeanDeserializerBase beans) {
                notes.noteFieldNames(bean.getBeanClass(), fieldNames(config, bean, beans));
            }
            return exact(bean.getBeanClass(), deserializer);
        }

        @Override
        public JsonDeserializer<?> modifyArrayDeserializer(
                DeserializationConfig config, ArrayType type, BeanDescription bean, JsonDeserializer<?> deserializer) {
            return exact(type.getRawClass(), deserializer);
        }

        @Override
        public JsonDeserializer<?> modifyReferenceDeserializer(
                DeserializationConfig config,
                ReferenceType type,
                BeanDescription bean,
                JsonDeserializer<?> deserializer) {
            return exact(type.getRawClass(), deserializer);
        }

        private JsonDeserializer<?> exact(Class<?> described, JsonDeserializer<?> deserializer) {
            if (!notes.noteHandler(described, deserializer)) {
                return deserializer;
            }
            // Jackson has one description for a primitive and its box.
            Class<?> type = described.isPrimitive() ? deserializer.handledType() : described;
            if (type == Number.class) {
                return new AnyNumber(deserializer);
            }
            return Numbers.of(type)
                    .<JsonDeserializer<?>>map(numbers -> new Exact(deserializer, numbers, type))
                    .orElse(deserializer);
        }
    }

    /** Reads a number, or an array of them, of a declared type. */
    private static final class Exact extends DelegatingDeserializer {
        private final Numbers numbers;
        private final Class<?> type;

        Exact(JsonDeserializer<?> standard, Numbers numbers, Class<?> type) {
            super(standard);
            this.numbers = numbers;
            this.type = type;
        }

        @Override
        protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> standard) {
            return new Exact(standard, numbers, type);
        }

        @Override
        public Object deserialize(JsonParser json, DeserializationContext context) throws IOException {
            if (!type.isArray()) {
                check(json, type);
                if (!numbers.takesIntegers() || !json.hasToken(JsonToken.VALUE_NUMBER_FLOAT)) {
                    return super.deserialize(json, context);
                }
            }
            JsonParser exact = new JsonParserDelegate(json) {
                @Override
                public JsonToken nextToken() throws IOException {
                    JsonToken token = super.nextToken();
                    check(json, type.isArray() ? type.getComponentType() : type);
                    return token;
                }

                @Override
                public long getValueAsLong() throws IOException {
                    return Numbers.toLong(json.getText());
                }
            };
            return super.deserialize(exact, context);
        }

        private void check(JsonParser json, Class<?> target) throws IOException {
            JsonToken token = json.currentToken();
            if (token == JsonToken.VALUE_NULL && target.isPrimitive()) {
                throw Numbers.nullFor(target);
            }
            if (token == JsonToken.VALUE_NUMBER_FLOAT
                    || token == JsonToken.VALUE_STRING
                    || (token == JsonToken.VALUE_NUMBER_INT && !numbers.takesIntegers())) {
                numbers.check(json.getText(), target);
            }
        }

        @Override
        public Object getNullValue(DeserializationContext context) throws JsonMappingException {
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
        AnyNumber(JsonDeserializer<?> standard) {
            super(standard);
        }

        @Override
        protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> standard) {
            return new AnyNumber(standard);
        }

        @Override
        public Object deserialize(JsonParser json, DeserializationContext context) throws IOException {
            JsonParser exact = new JsonParserDelegate(json) {
                @Override
                public NumberTypeFP getNumberTypeFP() throws IOException {
                    return needsDecimal() ? NumberTypeFP.BIG_DECIMAL : super.getNumberTypeFP();
                }

                @Override
                public Number getNumberValue() throws IOException {
                    return needsDecimal() ? Numbers.decimal(json.getText()) : super.getNumberValue();
                }

                private boolean needsDecimal() throws IOException {
                    return json.hasToken(JsonToken.VALUE_NUMBER_FLOAT) && !Numbers.isDouble(json.getText());
                }
            };
            return super.deserialize(exact, context);
        }
    }

    private static final class NameChecking extends DelegatingDeserializer {
        private final FieldNames names;

        NameChecking(JsonDeserializer<?> beans, FieldNames names) {
            super(beans);
            this.names = names;
        }

        @Override
        protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> beans) {
            return new NameChecking(beans, names);
        }

        /** An unwrapped object has its owner's fields among its own. */
        @Override
        @SuppressWarnings("unchecked") // Jackson's own signature does the same.
        public JsonDeserializer<Object> unwrappingDeserializer(NameTransformer transformer) {
            return (JsonDeserializer<Object>) getDelegatee().unwrappingDeserializer(transformer);
        }

        @Override
        public Object deserialize(JsonParser json, DeserializationContext context) throws IOException {
            // Jackson is already inside an object whose kind it has read.
            JsonToken token = json.isExpectedStartObjectToken() ? json.nextToken() : json.currentToken();
            if (token != JsonToken.FIELD_NAME && token != JsonToken.END_OBJECT) {
                return super.deserialize(json, context);
            }
            List<String> present = new ArrayList<>();
            TokenBuffer copy = context.bufferForInputBuffering(json);
            copy.writeStartObject();
            for (; token == JsonToken.FIELD_NAME; token = json.nextToken()) {
                present.add(json.currentName());
                copy.copyCurrentStructure(json);
            }
            copy.writeEndObject();
            names.check(present);
            JsonParser replay = copy.asParser(json);
            replay.nextToken();
            return super.deserialize(replay, context);
        }
    }
}
