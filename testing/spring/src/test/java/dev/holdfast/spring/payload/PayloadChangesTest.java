package dev.holdfast.spring.payload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.holdfast.codec.UnknownKindException;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The table of changes in docs/payloads.md, with a test for each row, and then what a careless rename meets. */
class PayloadChangesTest {
    record Charge(String account, long cents) {}

    private static final Charge CHARGE = new Charge("a", 250);

    private static AbstractThrowableAssert<?, ?> assertPutOff(Mapper mapper, Object sent, Class<?> readAs) {
        return assertThatThrownBy(() -> mapper.send(sent, readAs)).isInstanceOf(UnknownKindException.class);
    }

    record Added(String account, long cents, int tries, String note) {}

    @ParameterizedTest
    @EnumSource
    void aFieldCanBeAdded(Mapper mapper) throws Exception {
        assertThat(mapper.send(CHARGE, Added.class)).isEqualTo(new Added("a", 250, 0, null));
        assertThat(mapper.send(new Added("a", 250, 3, "n"), Charge.class)).isEqualTo(CHARGE);
    }

    record Dropped(String account) {}

    @ParameterizedTest
    @EnumSource
    void aFieldCanBeDropped(Mapper mapper) throws Exception {
        assertThat(mapper.send(CHARGE, Dropped.class)).isEqualTo(new Dropped("a"));
        assertThat(mapper.send(new Dropped("a"), Charge.class)).isEqualTo(new Charge("a", 0));
    }

    @JsonIgnoreProperties("cents")
    record Swapped(String account, int tries) {}

    @ParameterizedTest
    @EnumSource
    void oneFieldCanBeDroppedAndAPrimitiveAddedAtOnce(Mapper mapper) throws Exception {
        assertThat(mapper.send(CHARGE, Swapped.class)).isEqualTo(new Swapped("a", 0));
        assertPutOff(mapper, new Swapped("a", 3), Charge.class);
    }

    record Renamed(String account, @JsonProperty("cents") long amountCents) {}

    @ParameterizedTest
    @EnumSource
    void aFieldCanBeRenamedInJavaAlone(Mapper mapper) throws Exception {
        assertThat(mapper.send(CHARGE, Renamed.class)).isEqualTo(new Renamed("a", 250));
        assertThat(mapper.send(new Renamed("a", 250), Charge.class)).isEqualTo(CHARGE);
    }

    record KnowsNewName(
            @JsonAlias("payer") String account,
            @JsonAlias("amount") long cents) {}

    record KnowsOldName(
            @JsonAlias("account") String payer,
            @JsonAlias("cents") long amount) {}

    @ParameterizedTest
    @EnumSource
    void aFieldCanBeRenamedInJsonInTwoReleases(Mapper mapper) throws Exception {
        assertThat(mapper.send(new KnowsNewName("a", 250), Charge.class)).isEqualTo(CHARGE);
        assertThat(mapper.send(CHARGE, KnowsOldName.class)).isEqualTo(new KnowsOldName("a", 250));
        assertThat(mapper.send(new KnowsOldName("a", 250), KnowsNewName.class)).isEqualTo(new KnowsNewName("a", 250));
        assertThat(mapper.read("{'cents':250,'newer':1}", KnowsOldName.class)).isEqualTo(new KnowsOldName(null, 250));
    }

    record Widened(String account, Double cents) {}

    @ParameterizedTest
    @EnumSource
    void aNumberCanBeWidenedOrBoxedBeforeItsNewValuesAreSent(Mapper mapper) throws Exception {
        assertThat(mapper.send(CHARGE, Widened.class)).isEqualTo(new Widened("a", 250.0));
        assertThat(mapper.send(new Widened("a", 250.0), Charge.class)).isEqualTo(CHARGE);
        assertThatThrownBy(() -> mapper.send(new Widened("a", 250.5), Charge.class))
                .isInstanceOf(IOException.class)
                .hasMessageContainingAll("Charge.cents", "lose digits");
        assertThatThrownBy(() -> mapper.read("{'cents':null}", Charge.class))
                .isInstanceOf(IOException.class)
                .hasMessageContainingAll("Charge.cents", "null");
    }

    interface First {
        sealed interface Task {}

        record Charge(String account, long cents) implements First.Task {}

        enum Speed {
            SLOW
        }
    }

    interface Second {
        sealed interface Task {}

        @JsonTypeName("Charge")
        record Debit(String account, long cents) implements Second.Task {}

        record Refund(String account, long cents) implements Second.Task {}

        enum Speed {
            SLOW,
            FAST
        }
    }

    @ParameterizedTest
    @EnumSource
    void aKindOrAConstantCanBeAdded(Mapper mapper) throws Exception {
        assertPutOff(mapper, new Second.Refund("a", 1), First.Task.class).hasMessageContaining("'Refund'");
        assertPutOff(mapper, Second.Speed.FAST, First.Speed.class).hasMessageContaining("Speed");
        assertThat(mapper.send(First.Speed.SLOW, Second.Speed.class)).isEqualTo(Second.Speed.SLOW);
    }

    record Payment(String account, long cents) {}

    @ParameterizedTest
    @EnumSource
    void aClassOrAKindCanBeRenamed(Mapper mapper) throws Exception {
        assertThat(mapper.send(CHARGE, Payment.class)).isEqualTo(new Payment("a", 250));
        assertThat(mapper.send(new First.Charge("a", 1), Second.Task.class)).isEqualTo(new Second.Debit("a", 1));
        assertThat(mapper.send(new Second.Debit("a", 1), First.Task.class)).isEqualTo(new First.Charge("a", 1));
    }

    @ParameterizedTest
    @EnumSource
    void aRecordCanBecomeASealedInterfaceInTwoReleases(Mapper mapper) throws Exception {
        First.Charge joined = new First.Charge("a", 250);
        assertThat(mapper.send(CHARGE, First.Charge.class)).isEqualTo(joined);
        assertThat(mapper.send(joined, Charge.class)).isEqualTo(CHARGE);

        assertThat(mapper.send(joined, Second.Task.class)).isEqualTo(new Second.Debit("a", 250));
        assertThat(mapper.send(new Second.Debit("a", 250), First.Charge.class)).isEqualTo(joined);
        assertPutOff(mapper, new Second.Refund("a", 250), First.Charge.class);

        assertThatThrownBy(() -> mapper.send(CHARGE, Second.Task.class))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("names no kind");
    }

    record Careless(String account, long amount) {}

    @JsonIgnoreProperties(ignoreUnknown = true)
    record Tolerant(long amount) {}

    record Validating(long amount) {
        Validating {
            if (amount <= 0) {
                throw new IllegalArgumentException("Not positive.");
            }
        }
    }

    static class Bean {
        public long amount;
    }

    sealed interface Kinds {
        record Charge(String account, long amount) implements Kinds {}
    }

    record Batch(Map<String, List<Careless>> charges) {}

    @ParameterizedTest
    @EnumSource
    void aRenamedPrimitiveGetsNoMadeUpValueInEitherRelease(Mapper mapper) {
        assertPutOff(mapper, CHARGE, Careless.class).hasMessageContainingAll("'amount'", "'cents'", "@JsonAlias");
        assertPutOff(mapper, new Careless("a", 250), Charge.class).hasMessageContainingAll("'amount'", "'cents'");
        assertPutOff(mapper, new Careless("a", 0), Charge.class);
        for (Class<?> type : List.of(Tolerant.class, Validating.class, Bean.class)) {
            assertPutOff(mapper, CHARGE, type).hasMessageContainingAll("'amount'", "'cents'");
        }
        assertPutOff(mapper, new First.Charge("a", 250), Kinds.class);
        assertThatThrownBy(() -> mapper.read("{'cents':1,'@kind':'Charge'}", Kinds.class))
                .isInstanceOf(UnknownKindException.class);
        assertThatThrownBy(() -> mapper.read("{'charges':{'k':[{'amount':1},{'cents':1}]}}", Batch.class))
                .isInstanceOf(UnknownKindException.class)
                .hasMessageContaining("Batch.charges[*][1]");
    }

    record Summed(List<Integer> cents, int tries) {
        public int getTotal() {
            return cents.size();
        }
    }

    static class Open {
        public int tries;
        final Map<String, Object> others = new HashMap<>();

        @JsonAnySetter
        void put(String name, Object value) {
            others.put(name, value);
        }
    }

    static class Flat {
        public int tries;

        @JsonUnwrapped
        public Bean inner;
    }

    record Outer(int tries, Charge charge) {}

    @ParameterizedTest
    @EnumSource
    void aNameThatTheClassAccountsForIsNotTakenForARename(Mapper mapper) throws Exception {
        assertThat(mapper.read("{'cents':[1],'total':1}", Summed.class)).isEqualTo(new Summed(List.of(1), 0));
        assertThat(mapper.read("{'other':1}", Open.class).others).containsEntry("other", 1);
        assertThat(mapper.read("{'amount':1}", Flat.class).inner.amount).isEqualTo(1);
        assertThat(mapper.read("{'charge':{'account':'a','cents':250,'newer':1}}", Outer.class))
                .isEqualTo(new Outer(0, CHARGE));
    }
}
