package dev.holdfast.spring.payload;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.holdfast.Codec;
import dev.holdfast.codec.CodecFactory;
import dev.holdfast.spring.internal.json.JsonConfiguration;
import java.lang.reflect.Type;
import java.util.TimeZone;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * The mappers that the rules for payloads hold under. This module alone has both versions of Jackson, whichever Boot it
 * runs on. The two for the web have settings that suit an HTTP API, and that would each change some payload.
 */
enum Mapper {
    HOLDFAST,
    JACKSON_2_FOR_THE_WEB(new ObjectMapper()
            .registerModules(new JavaTimeModule(), new Jdk8Module())
            .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .setDefaultPropertyInclusion(JsonInclude.Include.NON_EMPTY)
            .setTimeZone(TimeZone.getTimeZone("Asia/Tokyo"))
            .enable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)),
    JACKSON_3(JsonMapper.builder().build()),
    JACKSON_3_FOR_THE_WEB(JsonMapper.builder()
            .propertyNamingStrategy(tools.jackson.databind.PropertyNamingStrategies.SNAKE_CASE)
            .changeDefaultPropertyInclusion(all -> all.withValueInclusion(JsonInclude.Include.NON_DEFAULT))
            .defaultTimeZone(TimeZone.getTimeZone("Asia/Tokyo"))
            .enable(MapperFeature.USE_GETTERS_AS_SETTERS)
            .build());

    @SuppressWarnings("ImmutableEnumChecker") // A factory only keeps what it has worked out.
    final CodecFactory codecs;

    Mapper(Object... beans) {
        this.codecs = codecsOf(beans);
    }

    /** Returns the codecs that the starter gives an application with these beans. */
    static CodecFactory codecsOf(Object... beans) {
        try (AnnotationConfigApplicationContext app = new AnnotationConfigApplicationContext()) {
            for (Object bean : beans) {
                app.getBeanFactory().registerSingleton(bean.getClass().getName(), bean);
            }
            app.register(JsonConfiguration.class);
            app.refresh();
            return app.getBean(CodecFactory.class);
        }
    }

    @SuppressWarnings("unchecked") // The tests give it only values of the type.
    Codec<Object> codec(Type type) {
        return (Codec<Object>) codecs.codecForGeneric(type);
    }

    /** Sends a value as its own class, and reads it as another. */
    <T> T send(Object value, Class<T> readAs) throws Exception {
        return codecs.codecFor(readAs).decode(codec(value.getClass()).encode(value));
    }

    <T> T roundTrip(Class<T> type, T value) throws Exception {
        Codec<T> codec = codecs.codecFor(type);
        return codec.decode(codec.encode(value));
    }

    /** Reads JSON that is written with single quotes. */
    <T> T read(String json, Class<T> type) throws Exception {
        return codecs.codecFor(type).decode(json.replace('\'', '"').getBytes(UTF_8));
    }
}
