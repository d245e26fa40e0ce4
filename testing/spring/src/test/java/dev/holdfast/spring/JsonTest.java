package dev.holdfast.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.jsontype.impl.LaissezFaireSubTypeValidator;
import dev.holdfast.Codec;
import dev.holdfast.Holdfast;
import dev.holdfast.codec.UnknownKindException;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.jsontype.BasicPolymorphicTypeValidator;

/** It runs on Jackson 3 under Boot 4, and on Jackson 2 under Boot 3. */
class JsonTest {
    enum Size {
        SMALL
    }

    sealed interface Task {}

    record Resize(String fileName, Size size, int width, ZonedDateTime due) implements Task {}

    @JsonTypeName("wipe")
    record Delete(List<Task> after) implements Task {}

    private static final Task TASK = new Delete(
            List.of(new Resize("a", Size.SMALL, 3, ZonedDateTime.parse("2030-01-01T09:00+09:00[Asia/Tokyo]"))));

    private static ApplicationContextRunner app(String... settings) {
        return Apps.real()
                .withConfiguration(AutoConfigurations.of(Apps.boot(
                        "autoconfigure.jackson.JacksonAutoConfiguration",
                        "jackson.autoconfigure.JacksonAutoConfiguration")))
                .withPropertyValues(settings);
    }

    private static byte[] json(String text) {
        return text.replace('\'', '"').getBytes(UTF_8);
    }

    @Test
    void theApplicationsSettingsApplyButForThoseThatJobsDependOn() {
        app(
                        "spring.jackson.property-naming-strategy=SNAKE_CASE",
                        "spring.jackson.serialization.indent-output=true",
                        "spring.jackson.deserialization.fail-on-unknown-properties=true",
                        "spring.jackson.deserialization.fail-on-invalid-subtype=false",
                        "spring.jackson." + (Apps.BOOT_4 ? "datatype.enum" : "deserialization")
                                + ".read-unknown-enum-values-as-null=true")
                .run(app -> {
                    Codec<Task> codec = app.getBean(Holdfast.class).codecFor(Task.class);

                    assertThat(codec.encode(TASK))
                            .asString(UTF_8)
                            .startsWith("{\"@kind\":\"wipe\",")
                            .contains("\"file_name\":\"a\"");
                    assertThat(codec.decode(codec.encode(TASK))).isEqualTo(TASK);
                    assertThat(codec.decode(json("{'@kind':'Resize','width':3,'newer':1}")))
                            .isEqualTo(new Resize(null, null, 3, null));
                    assertThat(codec.decode(json("{'@kind':'Resize'}"))).isEqualTo(new Resize(null, null, 0, null));
                    for (String newer : List.of(
                            "{'@kind':'Rotate'}", "{'@kind':'java.io.File'}", "{'@kind':'Resize','size':'HUGE'}")) {
                        assertThatThrownBy(() -> codec.decode(json(newer))).isInstanceOf(UnknownKindException.class);
                    }
                    assertThatThrownBy(() -> codec.decode(json("{'@kind':'wipe'} {}")))
                            .isNotInstanceOf(UnknownKindException.class);
                });
    }

    @Test
    void aPlainJavaProcessAndASpringOneReadEachOthersJobs() {
        app().run(app -> {
            Codec<Task> spring = app.getBean(Holdfast.class).codecFor(Task.class);
            Codec<Task> plain = Codec.json(Task.class);

            assertThat(plain.decode(spring.encode(TASK))).isEqualTo(TASK);
            assertThat(spring.decode(plain.encode(TASK))).isEqualTo(TASK);
        });
    }

    static Stream<Object> mappersThatNameClasses() {
        return Stream.of(
                new ObjectMapper().activateDefaultTyping(LaissezFaireSubTypeValidator.instance),
                JsonMapper.builder()
                        .activateDefaultTyping(BasicPolymorphicTypeValidator.builder()
                                .allowIfSubType("java.")
                                .build())
                        .build());
    }

    @ParameterizedTest
    @MethodSource("mappersThatNameClasses")
    void storedDataNeverNamesAClass(Object mapper) {
        Apps.real()
                .withInitializer(app -> app.getBeanFactory().registerSingleton("mapper", mapper))
                .run(app -> {
                    Codec<Object> codec = app.getBean(Holdfast.class).codecFor(Object.class);

                    assertThat(codec.decode(json("['java.util.Date',0]"))).isEqualTo(List.of("java.util.Date", 0));
                    assertThat(codec.encode(new TreeMap<>(Map.of("a", 1)))).isEqualTo(json("{'a':1}"));
                });
    }

    @Test
    void theLimitsAreHoldfasts() {
        app().run(app -> {
            Codec<Object> codec = app.getBean(Holdfast.class).codecFor(Object.class);
            Object deepest = codec.decode(json("[".repeat(500) + "]".repeat(500)));
            Map<String, Integer> longName = Map.of("k".repeat(100_000), 1);

            assertThat(codec.encode(deepest)).hasSize(1_000);
            assertThatThrownBy(() -> codec.encode(List.of(deepest))).hasMessageContaining("500");
            assertThatThrownBy(() -> codec.decode(json("[".repeat(501) + "]".repeat(501))))
                    .hasMessageContaining("500");
            assertThat(codec.decode(codec.encode(longName))).isEqualTo(longName);
        });
    }
}
