package dev.holdfast.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.holdfast.Codec;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class CodecTest {
    enum Tone {
        WARM
    }

    sealed interface Message {}

    record Email(String to, Tone tone) implements Message {}

    @JsonTypeName("sms")
    record Text(String number) implements Message {}

    sealed interface Push extends Message {}

    record Ping() implements Push {}

    record Times(
            Instant at,
            LocalDate day,
            Duration lasts,
            OffsetDateTime offset,
            ZonedDateTime zoned,
            Optional<String> note) {}

    record Envelope<T>(T content, List<Message> copies) {}

    sealed interface Clash {
        record Same() implements Clash {}

        interface Inner {
            record Same() implements Clash {}
        }
    }

    @Test
    void javaTimeComesBackExactly() throws Exception {
        Times times = new Times(
                Instant.parse("2030-01-02T03:04:05.123456789Z"),
                LocalDate.of(2030, 1, 2),
                Duration.ofMillis(1_500),
                OffsetDateTime.parse("2030-01-02T03:04:05+05:30"),
                ZonedDateTime.parse("2030-07-02T03:04:05+02:00[Europe/Paris]"),
                Optional.of("here"));

        assertThat(roundTrip(Codec.json(Times.class), times)).isEqualTo(times);
    }

    @Test
    void genericTypesAndNestedKindsComeBack() throws Exception {
        Envelope<List<LocalDate>> envelope =
                new Envelope<>(List.of(LocalDate.EPOCH), List.of(new Text("1"), new Ping(), new Email("a", Tone.WARM)));

        assertThat(roundTrip(Codec.json(new TypeRef<Envelope<List<LocalDate>>>() {}), envelope))
                .isEqualTo(envelope);
    }

    @Test
    void eachKindIsStoredUnderAShortName() throws Exception {
        Codec<Message> codec = Codec.json(Message.class);

        assertThat(codec.encode(new Text("1"))).asString(UTF_8).isEqualTo("{\"@kind\":\"sms\",\"number\":\"1\"}");
        assertThat(codec.encode(new Ping())).asString(UTF_8).isEqualTo("{\"@kind\":\"Ping\"}");
        assertThat(codec.decode(Codec.json(Text.class).encode(new Text("2")))).isEqualTo(new Text("2"));
    }

    @Test
    void aPayloadThatWasStoredBeforeItsClassJoinedASealedTypeIsStillReadByThatClass() throws Exception {
        assertThat(Codec.json(Text.class).decode(bytes("{\"number\":\"1\"}"))).isEqualTo(new Text("1"));
    }

    @Test
    void unknownFieldsAreIgnored() throws Exception {
        assertThat(Codec.json(Message.class).decode(bytes("{\"new\":[1],\"@kind\":\"sms\",\"number\":\"1\"}")))
                .isEqualTo(new Text("1"));
    }

    @Test
    void anUnknownKindOrEnumValueIsToldFromCorruption() {
        Codec<Message> codec = Codec.json(Message.class);

        assertThatThrownBy(() -> codec.decode(bytes("{\"@kind\":\"Fax\"}")))
                .isInstanceOf(UnknownKindException.class)
                .hasMessageContaining("'Fax'");
        assertThatThrownBy(() -> codec.decode(bytes("{\"@kind\":\"java.lang.ProcessBuilder\"}")))
                .isInstanceOf(UnknownKindException.class);
        assertThatThrownBy(() -> codec.decode(bytes("{\"@kind\":\"Email\",\"tone\":\"COLD\"}")))
                .isInstanceOf(UnknownKindException.class);
        assertThatThrownBy(() -> codec.decode(bytes("{\"to\":\"a\"}"))).isInstanceOf(IOException.class);
        assertThatThrownBy(() -> codec.decode(bytes("{\"@kind\":\"Ping\"} junk")))
                .isInstanceOf(IOException.class);
    }

    @Test
    void twoKindsWithOneNameAreRefused() {
        assertThatThrownBy(() -> Codec.json(Clash.class).encode(new Clash.Same()))
                .hasMessageContaining("both be stored as 'Same'");
    }

    @Test
    void jsonMayBeNestedFiveHundredDeep() throws Exception {
        Codec<Object> codec = Codec.json(Object.class);
        Object deepest = codec.decode(bytes("[".repeat(500) + "]".repeat(500)));

        assertThat(codec.encode(deepest)).hasSize(1_000);
        assertThatThrownBy(() -> codec.encode(List.of(deepest))).hasMessageContaining("500");
        assertThatThrownBy(() -> codec.decode(bytes("[".repeat(501) + "]".repeat(501))))
                .hasMessageContaining("500");
    }

    @Test
    void textIsNeverAlteredSilently() throws Exception {
        assertThat(roundTrip(Codec.string(), "\uFFFD \uD83D\uDE00 \0")).isEqualTo("\uFFFD \uD83D\uDE00 \0");
        assertThatThrownBy(() -> Codec.string().encode("half \uD83D")).hasMessageContaining("surrogate");
        assertThatThrownBy(() -> Codec.string().decode(new byte[] {(byte) 0xFF}))
                .hasMessageContaining("not UTF-8");
    }

    private static <T> T roundTrip(Codec<T> codec, T value) throws Exception {
        return codec.decode(codec.encode(value));
    }

    private static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }
}
