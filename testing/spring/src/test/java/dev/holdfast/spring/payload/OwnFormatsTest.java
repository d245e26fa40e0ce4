package dev.holdfast.spring.payload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.holdfast.Codec;
import dev.holdfast.codec.CodecFactory;
import java.io.IOException;
import java.text.SimpleDateFormat;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.json.JsonMapper;

/** What an application has set up on purpose in its mapper. */
@SuppressWarnings("JavaUtilDate") // A mapper's date format is for this class.
class OwnFormatsTest {
    record Card(String number) {}

    record Order(Card card, Date at, String internal) {}

    interface HidesInternal {
        @JsonIgnore
        String internal();
    }

    static class Masking2 extends JsonSerializer<Card> {
        @Override
        public void serialize(Card card, JsonGenerator json, SerializerProvider context) throws IOException {
            json.writeStartObject();
            json.writeStringField("number", "****");
            json.writeEndObject();
        }
    }

    static class Masking3 extends ValueSerializer<Card> {
        @Override
        public void serialize(Card card, tools.jackson.core.JsonGenerator json, SerializationContext context) {
            json.writeStartObject().writeStringProperty("number", "****").writeEndObject();
        }
    }

    static Stream<Object> mappers() {
        return Stream.of(
                new ObjectMapper()
                        .registerModule(new SimpleModule().addSerializer(Card.class, new Masking2()))
                        .addMixIn(Order.class, HidesInternal.class)
                        .setDateFormat(new SimpleDateFormat("yyyy-MM-dd HH:mm:ss", Locale.ROOT)),
                JsonMapper.builder()
                        .addModule(new tools.jackson.databind.module.SimpleModule()
                                .addSerializer(Card.class, new Masking3()))
                        .addMixIn(Order.class, HidesInternal.class)
                        .defaultDateFormat(new SimpleDateFormat("yyyy-MM-dd HH:mm:ss", Locale.ROOT))
                        .build());
    }

    @ParameterizedTest
    @MethodSource("mappers")
    void aSerializerAMixInAndADateFormatDecideWhatIsStored(Object mapper) throws Exception {
        Codec<Order> codec = Mapper.codecsOf(mapper).codecFor(Order.class);

        byte[] json = codec.encode(new Order(new Card("4242"), new Date(1_700_000_000_123L), "internal"));

        assertThat(codec.decode(json)).isEqualTo(new Order(new Card("****"), new Date(1_700_000_000_000L), null));
    }

    /** Its list can only be filled through its getter. */
    static class Generated {
        private final List<String> content = new ArrayList<>();

        public List<String> getItems() {
            return content;
        }
    }

    @Test
    void aGetterStillFillsAListThatHasNoOtherWayIn() throws Exception {
        Generated sent = new Generated();
        sent.getItems().add("a");

        for (Mapper mapper : List.of(Mapper.HOLDFAST, Mapper.JACKSON_3_FOR_THE_WEB)) {
            assertThat(mapper.roundTrip(Generated.class, sent).getItems()).containsExactly("a");
        }
    }

    @Test
    void aTreeKeepsItsDigits() throws Exception {
        keepsItsDigits(Mapper.HOLDFAST.codecs, JsonNode.class);
        keepsItsDigits(Mapper.JACKSON_3.codecs, tools.jackson.databind.JsonNode.class);
    }

    private static <T> void keepsItsDigits(CodecFactory codecs, Class<T> tree) throws Exception {
        String json = "{\"a\":[1.5,0.12345678901234567891,9007199254740993,null]}";
        Codec<T> codec = codecs.codecFor(tree);

        assertThat(codec.encode(codec.decode(json.getBytes(UTF_8))))
                .asString(UTF_8)
                .isEqualTo(json);
    }
}
