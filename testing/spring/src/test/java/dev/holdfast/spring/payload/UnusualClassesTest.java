package dev.holdfast.spring.payload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.holdfast.Codec;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Classes whose own code or annotations could mislead the check, one way or the other. */
class UnusualClassesTest {
    @JsonTypeInfo(
            use = JsonTypeInfo.Id.NAME,
            include = JsonTypeInfo.As.EXISTING_PROPERTY,
            property = "channel",
            visible = true)
    @JsonSubTypes({
        @JsonSubTypes.Type(value = Sms.class, name = "sms"),
        @JsonSubTypes.Type(value = Mail.class, name = "mail")
    })
    interface Message {}

    record Sms(String channel, String phone) implements Message {}

    record Mail(String channel, String address) implements Message {}

    @ParameterizedTest
    @EnumSource
    void aFieldThatNamesAnotherClassIsRefusedAfterOneThatNamedItsOwn(Mapper mapper) throws Exception {
        Codec<Object> codec = mapper.codec(Message.class);
        codec.encode(new Sms("sms", "1"));

        assertThatThrownBy(() -> codec.encode(new Sms("mail", "1"))).hasMessageContainingAll("$Sms", "$Mail");
    }

    record Article(long id, String title) {
        Article {
            title = title.replace("&", "&amp;");
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Article article && article.id == id;
        }

        @Override
        public int hashCode() {
            return Long.hashCode(id);
        }
    }

    @ParameterizedTest
    @EnumSource
    void anEqualsThatLooksAtAnIdAloneHidesNoChange(Mapper mapper) throws Exception {
        Codec<Object> codec = mapper.codec(Article.class);
        codec.encode(new Article(1, "Salt"));

        assertThatThrownBy(() -> codec.encode(new Article(2, "Salt & pepper"))).hasMessageContaining("Article.title");
    }

    static final class Settings {
        private List<String> tags;
        private Integer copies;

        public List<String> getTags() {
            return tags == null ? List.of() : tags;
        }

        public void setTags(List<String> tags) {
            this.tags = tags;
        }

        public int getCopies() {
            return copies == null ? 1 : copies;
        }

        public void setCopies(int copies) {
            this.copies = copies;
        }
    }

    @ParameterizedTest
    @EnumSource
    void aGetterMayGiveADefaultInPlaceOfNull(Mapper mapper) throws Exception {
        Settings arrived = mapper.roundTrip(Settings.class, new Settings());

        assertThat(arrived.getTags()).isEmpty();
        assertThat(arrived.getCopies()).isEqualTo(1);
    }

    static final class Greeting {
        private String text = "Hello";

        public String getText() {
            return text;
        }

        public void setText(String text) {
            this.text = text;
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JACKSON_2_FOR_THE_WEB", "JACKSON_3_FOR_THE_WEB"})
    void aNullThatWouldShowAsADefaultIsRefused(Mapper mapper) {
        Greeting silent = new Greeting();
        silent.setText(null);

        assertThatThrownBy(() -> mapper.roundTrip(Greeting.class, silent))
                .hasMessageContainingAll("Greeting.text", "default value");
    }

    record Bounds(OptionalInt count, OptionalLong bytes, OptionalDouble ratio) {}

    @ParameterizedTest
    @EnumSource(names = {"HOLDFAST", "JACKSON_3"})
    void anOptionalNumberThatIsNullArrivesEmpty(Mapper mapper) throws Exception {
        assertThat(mapper.roundTrip(Bounds.class, new Bounds(null, null, null)))
                .isEqualTo(new Bounds(OptionalInt.empty(), OptionalLong.empty(), OptionalDouble.empty()));
    }
}
