package dev.holdfast.spring.payload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.annotation.JsonBackReference;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonManagedReference;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.holdfast.Codec;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Date;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What arrives, what is refused and in which words, under each mapper. */
@SuppressWarnings({"ArrayRecordComponent", "JavaUtilDate", "UnusedVariable"}) // Payloads may have all these.
class PayloadRulesTest {
    private static AbstractThrowableAssert<?, ?> assertRefused(Mapper mapper, Class<?> type, Object value) {
        return assertThatThrownBy(() -> mapper.codec(type).encode(value)).isInstanceOf(IOException.class);
    }

    @ParameterizedTest
    @EnumSource
    void aSecondGetterDoesNotDoubleAListThatTheLastReleaseStored(Mapper mapper) throws Exception {
        String stored = "{'cents':[100,250],'lines':[100,250]}";

        assertThat(mapper.read(stored, Shapes.Invoice.class).cents()).containsExactly(100, 250);
        assertThat(mapper.read(stored, Shapes.Basket.class).getCents()).containsExactly(100, 250);
    }

    @ParameterizedTest
    @EnumSource
    void aRefusalNamesThePlaceTheCauseAndTheFix(Mapper mapper) {
        Shapes.Secretive secretive = Shapes.Secretive.withNote("kept from Jackson");

        assertRefused(mapper, Shapes.Notice.class, new Shapes.Sms())
                .hasMessageContainingAll("At Notice:", "$Sms", "sealed");
        assertRefused(
                        mapper,
                        Shapes.Outgoing.class,
                        new Shapes.Outgoing(null, List.of(new Shapes.Notice(), new Shapes.Sms())))
                .hasMessageContaining("At Outgoing.copies[1]:");
        assertRefused(mapper, Shapes.Email.class, new Shapes.Email("a", 1)).hasMessageContaining("At Email");
        assertRefused(mapper, Shapes.Tagged.class, new Shapes.Tagged(new Shapes.Person("a")))
                .hasMessageContainingAll("At Tagged.named:", "$Named", "sealed");
        assertRefused(mapper, Shapes.Secretive.class, secretive).hasMessageContainingAll("Secretive.note", "transient");
        assertRefused(mapper, Map.class, Map.of("id", UUID.randomUUID()))
                .hasMessageContainingAll("UUID", "Declare its type");
        assertRefused(mapper, Map.class, Map.of("tags", Set.of("a"))).hasMessageContaining("Declare its type");
        assertRefused(mapper, Map.class, Map.of("ratio", Double.NaN)).hasMessageContaining("String");
        assertRefused(mapper, Map.class, Map.of(1, "one")).hasMessageContaining("Map[*].key");
    }

    @ParameterizedTest
    @EnumSource
    void whatAConstructorChangesIsRefusedAfterManyValuesThatItDidNot(Mapper mapper) throws Exception {
        Codec<Object> codec = mapper.codec(Shapes.Discount.class);
        for (int percent = 0; percent <= 100; percent++) {
            codec.encode(new Shapes.Discount(percent));
        }

        assertThatThrownBy(() -> codec.encode(new Shapes.Discount(400))).hasMessageContaining("Discount.percent");
    }

    record Counted(String name, int count, List<String> tags) {
        static final AtomicInteger READS = new AtomicInteger();

        Counted {
            if (tags instanceof ArrayList) {
                READS.incrementAndGet();
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aPlainRecordIsReadBackOnlyUntilItsShapeIsProven(Mapper mapper) throws Exception {
        Codec<Object> codec = mapper.codec(Counted.class);
        Counted.READS.set(0);

        for (int i = 1; i <= 100; i++) {
            codec.encode(new Counted("n" + i, i, List.of("a", "b" + i)));
        }

        assertThat(Counted.READS).hasValue(1);
    }

    @ParameterizedTest
    @EnumSource
    void halfOfASurrogatePairArrivesOrIsRefused(Mapper mapper) throws Exception {
        for (String text : List.of("a\uD83D", "\uDE00b", "\uD83Da", "\uDE00\uD83D", "\uD83D😀")) {
            for (Map<String, String> sent : List.of(Map.of("key", text), Map.of(text, "value"))) {
                Codec<Object> codec = mapper.codec(Map.class);
                codec.encode(Map.of("😀", "😀"));
                byte[] json;
                try {
                    json = codec.encode(sent);
                } catch (IOException refused) {
                    continue;
                }
                assertThat(codec.decode(json)).isEqualTo(sent);
            }
        }
    }

    static class Busy {
        public Collection<String> names;
        public Set<String> ordered;
        public Optional<String> note;
        public Date at;
        private final ReentrantLock lock = new ReentrantLock();
        private String summary;

        public String getSummary() {
            summary = summary == null ? "of " + names : summary;
            return "";
        }

        public void setSummary(String ignored) {}
    }

    static class Parent {
        @JsonManagedReference
        public List<Child> children = new ArrayList<>();
    }

    static class Child {
        @JsonBackReference
        public Parent parent;

        public int age;
    }

    @ParameterizedTest
    @EnumSource
    @SuppressWarnings("DoubleBraceInitialization") // It is what is tested.
    void aDifferenceThatChangesNoDataIsNoReasonToRefuse(Mapper mapper) throws Exception {
        Busy busy = new Busy();
        busy.names = Set.of("a");
        busy.ordered = new LinkedHashSet<>(List.of("z", "b", "q"));
        busy.at = new Timestamp(1_700_000_000_123L);
        Parent parent = new Parent();
        parent.children.add(new Child());
        parent.children.get(0).parent = parent;
        Shapes.Notice initialized = new Shapes.Notice() {
            {
                to = "a";
            }
        };

        Busy arrived = mapper.roundTrip(Busy.class, busy);

        assertThat(arrived.names).containsExactly("a");
        assertThat(arrived.ordered).containsExactly("z", "b", "q");
        assertThat(arrived.at.getTime()).isEqualTo(busy.at.getTime());
        assertThat(mapper.roundTrip(Parent.class, parent).children).hasSize(1);
        assertThat(mapper.roundTrip(Shapes.Notice.class, initialized).to).isEqualTo("a");
    }

    @JsonIgnoreProperties("listed")
    static class Decided {
        public String kept = "";
        public String listed;
        transient String scratch;

        @JsonIgnore
        public String ignored;

        @JsonProperty(access = JsonProperty.Access.WRITE_ONLY)
        public String password;

        @JsonFormat(pattern = "yyyy-MM-dd HH:mm")
        public LocalDateTime minute;

        private String token;

        @JsonIgnore
        public String getToken() {
            return token;
        }
    }

    record Partial(String kept, @JsonIgnore String ignored) {}

    @ParameterizedTest
    @EnumSource
    void whatTheApplicationLeavesOutOnPurposeIsLeftOut(Mapper mapper) throws Exception {
        Decided sent = new Decided();
        sent.kept = "kept";
        sent.listed = "secret";
        sent.scratch = "secret";
        sent.ignored = "secret";
        sent.password = "secret";
        sent.token = "secret";
        sent.minute = LocalDateTime.parse("2030-01-02T03:04:05");

        assertThat(mapper.codec(Decided.class).encode(sent))
                .asString(UTF_8)
                .contains("kept", "2030-01-02 03:04")
                .doesNotContain("secret");
        assertThat(mapper.roundTrip(Partial.class, new Partial("a", "b"))).isEqualTo(new Partial("a", null));
    }

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    record Sparse(String text, List<String> tags, String absent) {}

    @ParameterizedTest
    @EnumSource
    void anEmptyValueDoesNotArriveAsNull(Mapper mapper) throws Exception {
        Sparse sparse = new Sparse("", List.of(), null);

        assertThat(mapper.roundTrip(Sparse.class, sparse)).isEqualTo(sparse);
        assertThat(mapper.codec(Sparse.class).encode(sparse)).asString(UTF_8).doesNotContain("absent");
    }

    @ParameterizedTest
    @EnumSource
    void aNumberWithNoDeclaredTypeKeepsItsDigits(Mapper mapper) throws Exception {
        String json = "[1.5,0.1,19.90,1e3,-0.0,0.30000000000000004,0.12345678901234567890,1e400,1e-400,7,"
                + "9007199254740993,123456789012345678901234567890]";

        assertThat(mapper.read(json, Object.class))
                .isEqualTo(List.of(
                        1.5,
                        0.1,
                        19.9,
                        1000.0,
                        -0.0,
                        0.1 + 0.2,
                        new BigDecimal("0.12345678901234567890"),
                        new BigDecimal("1e400"),
                        new BigDecimal("1e-400"),
                        7,
                        9007199254740993L,
                        new BigInteger("123456789012345678901234567890")));
        assertThat(mapper.roundTrip(Object.class, Map.of("id", 5L, "price", new BigDecimal("2.5"), "rate", 0.1f)))
                .isEqualTo(Map.of("id", 5, "price", 2.5, "rate", 0.1));
    }

    sealed interface Measured {}

    record Sizes(
            byte tiny,
            int count,
            Long big,
            BigInteger huge,
            float single,
            double wide,
            int[] counts,
            double[] wides,
            List<Integer> list,
            OptionalInt maybe)
            implements Measured {}

    /** The kind comes last, so that Jackson has to buffer the number. */
    private static Sizes readSizes(Mapper mapper, String field) throws Exception {
        return (Sizes) mapper.read("{" + field + ",'@kind':'Sizes'}", Measured.class);
    }

    @ParameterizedTest
    @EnumSource
    void aNumberIsNeverCutToFit(Mapper mapper) {
        for (String field : List.of(
                "'tiny':200",
                "'count':1.5",
                "'count':3000000000",
                "'count':3e9",
                "'big':1e19",
                "'big':1e-999999999",
                "'huge':0.5",
                "'single':16777217",
                "'single':0.123456789012",
                "'single':1e39",
                "'wide':9007199254740993",
                "'wide':0.12345678901234567890",
                "'wide':'0.12345678901234567890'",
                "'wide':1e400",
                "'wide':1e-400",
                "'wide':1e9999999999",
                "'counts':[1,1.5]",
                "'counts':[null]",
                "'wides':[9007199254740993]",
                "'list':[1.5]",
                "'maybe':1.5")) {
            String name = field.substring(1, field.indexOf("':"));
            assertThatThrownBy(() -> readSizes(mapper, field), field)
                    .isInstanceOf(IOException.class)
                    .hasMessageContaining("At Measured." + name);
            assertThatThrownBy(() -> mapper.read("{" + field + "}", Sizes.class), field)
                    .isInstanceOf(IOException.class)
                    .hasMessageContaining("At Sizes." + name);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aNumberThatFitsIsReadHoweverItIsWritten(Mapper mapper) throws Exception {
        assertThat(readSizes(mapper, "'count':2.0").count()).isEqualTo(2);
        assertThat(readSizes(mapper, "'count':1e3").count()).isEqualTo(1_000);
        assertThat(readSizes(mapper, "'count':'12'").count()).isEqualTo(12);
        assertThat(readSizes(mapper, "'big':9007199254740993.0").big()).isEqualTo(9007199254740993L);
        assertThat(mapper.read("{'big':9007199254740993.0}", Sizes.class).big()).isEqualTo(9007199254740993L);
        assertThat(readSizes(mapper, "'wide':0.10000000000000001").wide()).isEqualTo(0.1);
        assertThat(readSizes(mapper, "'wide':9007199254740992").wide()).isEqualTo(9007199254740992.0);
        assertThat(readSizes(mapper, "'single':0.10000000149011612").single()).isEqualTo(0.1f);
    }

    record Account(int pin, Instant at, UUID id, Shapes.Tone tone, Map<String, Integer> limits, Checked checked) {}

    record Checked(String card) {
        Checked {
            throw new IllegalArgumentException("Bad card " + card);
        }
    }

    @ParameterizedTest
    @EnumSource
    void noErrorQuotesThePayload(Mapper mapper) {
        Map<String, String> placeByJson = Map.ofEntries(
                Map.entry("{'pin':'hunter2'}", "At Account.pin: The JSON does not fit int."),
                Map.entry("{'pin':4242424242424242}", "At Account.pin"),
                Map.entry("{'at':'hunter2'}", "At Account.at: The JSON does not fit java.time.Instant."),
                Map.entry("{'id':'hunter2'}", "At Account.id"),
                Map.entry("{'tone':'hunter2'}", "At Account.tone"),
                Map.entry("{'limits':{'hunter2':[]}}", "At Account.limits[*]"),
                Map.entry("{'checked':{'card':'hunter2'}}", "threw java.lang.IllegalArgumentException"),
                Map.entry("{'checked':'hunter2'}", "At Account.checked"),
                Map.entry("'hunter2'", "At Account:"),
                Map.entry("{'pin':hunter2}", "not well-formed JSON"),
                Map.entry("{} hunter2", "not well-formed JSON"));

        placeByJson.forEach((json, place) -> assertThat(inFull(catchThrowable(() -> mapper.read(json, Account.class))))
                .contains(place)
                .doesNotContain("hunter2", "42424242"));
        assertThat(inFull(catchThrowable(() -> mapper.codec(Map.class).encode(Map.of("hunter2", new Throwing())))))
                .contains("At Map[*]", "IllegalStateException", "Throwing.getCard")
                .doesNotContain("hunter2");
    }

    static class Throwing {
        public String getCard() {
            throw new IllegalStateException("hunter2");
        }
    }

    private static String inFull(Throwable thrown) {
        StringWriter text = new StringWriter();
        thrown.printStackTrace(new PrintWriter(text));
        return text.toString();
    }
}
