package dev.holdfast.spring.payload;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonValue;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** Classes of the many shapes that applications give their payloads. */
@SuppressWarnings({"ArrayRecordComponent", "UnusedVariable"}) // Such classes are the point.
final class Shapes {
    private Shapes() {}

    enum Tone {
        WARM,
        COLD {
            @Override
            boolean isCold() {
                return true;
            }
        };

        boolean isCold() {
            return false;
        }
    }

    record Plain(String fileName, int count, long cents, boolean urgent, List<String> tags, Tone tone, UUID id) {}

    record Amounts(byte tiny, short small, float single, double wide, Double boxed, BigDecimal exact, BigInteger big) {}

    record Times(Instant at, LocalDate day, LocalDateTime local, Duration lasts) {}

    record Zoned(OffsetDateTime offset, ZonedDateTime zoned, ZoneId zone) {}

    record WithArrays(byte[] bytes, int[] counts, double[] wide, float[] single, String[] names, Plain[] rows) {}

    record Keyed(Map<Integer, String> byNumber, Map<UUID, List<Long>> byId, Map<Tone, Set<String>> byTone) {}

    record Invoice(List<Integer> cents) {
        public List<Integer> getLines() {
            return cents;
        }

        public boolean isBlank() {
            return cents == null || cents.isEmpty();
        }
    }

    record Tree(String label, List<Tree> children) {}

    record Page<T>(List<T> items, T first, Optional<T> last, int total) {}

    sealed interface Outcome {}

    record Sent(int count) implements Outcome {}

    record Failed(String reason, List<Outcome> parts) implements Outcome {}

    enum Skipped implements Outcome {
        PAUSED
    }

    sealed interface Answer<T> {}

    record Found<T>(T value) implements Answer<T> {}

    record Missing<T>(String reason) implements Answer<T> {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
    @JsonSubTypes({
        @JsonSubTypes.Type(value = Cat.class, name = "cat"),
        @JsonSubTypes.Type(value = Dog.class, name = "dog")
    })
    interface Pet {}

    record Cat(int lives) implements Pet {}

    record Dog(String name) implements Pet {}

    record Sku(@JsonValue String code) {}

    /** It has no {@code equals}, and a second getter for its list. */
    static class Basket {
        private String owner;
        private List<Integer> cents;

        public String getOwner() {
            return owner;
        }

        public void setOwner(String owner) {
            this.owner = owner;
        }

        public List<Integer> getCents() {
            return cents;
        }

        public void setCents(List<Integer> cents) {
            this.cents = cents;
        }

        public List<Integer> getLines() {
            return cents;
        }
    }

    static final class Parcel {
        private final int grams;

        @JsonCreator
        Parcel(@JsonProperty("grams") int grams) {
            this.grams = grams;
        }

        public int getGrams() {
            return grams;
        }
    }

    // Some values of the classes below cannot arrive equal.

    static class Notice {
        public String to;
    }

    static class Sms extends Notice {
        public String phone;
    }

    record Outgoing(Notice notice, List<Notice> copies) {}

    /** Its {@code equals} would not notice what became of the notice. */
    static class Entity {
        public int id;
        public Notice notice;

        @Override
        public boolean equals(Object other) {
            return other instanceof Entity entity && entity.id == id;
        }

        @Override
        public int hashCode() {
            return id;
        }
    }

    static class Secretive {
        public String name;
        private String note;

        static Secretive withNote(String note) {
            Secretive made = new Secretive();
            made.note = note;
            return made;
        }
    }

    static class Greeting {
        public String language = "en";
    }

    static final class Email {
        private final String to;

        Email(String to, int unused) {
            this.to = to;
        }

        public String getTo() {
            return to;
        }
    }

    record Untyped(Object value, Number number, Map<String, Object> extras) {}

    interface Named {}

    record Person(String name) implements Named {}

    record Tagged(Named named) {}

    record Point(int x, int y) {}

    record Grid(Map<Point, String> cells) {}

    /** Its constructor changes only some values, and changes them again when it is read. */
    record Discount(int percent) {
        Discount {
            percent = percent > 100 ? percent / 2 : percent;
        }
    }

    record Shout(String word) {
        @Override
        public String word() {
            return word == null ? null : word.toUpperCase(Locale.ROOT);
        }
    }

    @SuppressWarnings("serial")
    static class Labels extends ArrayList<String> {
        public String owner;
    }
}
