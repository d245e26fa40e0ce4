package dev.holdfast.spring.payload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.core.ResolvableType.forClass;
import static org.springframework.core.ResolvableType.forClassWithGenerics;

import dev.holdfast.Claim;
import dev.holdfast.Codec;
import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.server.LocalServer;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.core.ResolvableType;

/** Generated values go through Redis as payloads and as results. Set {@code -Dseed} to try others. */
class RoundTripPropertyTest {
    private static final long SEED = Long.getLong("seed", 1);
    private static final int THROUGH_REDIS = 8;
    private static final int THROUGH_THE_CODEC = 100;

    /** No value of these may be refused. */
    private static final List<ResolvableType> ORDINARY = List.of(
            forClass(Shapes.Plain.class),
            forClass(Shapes.Amounts.class),
            forClass(Shapes.Times.class),
            forClass(Shapes.Zoned.class),
            forClass(Shapes.WithArrays.class),
            forClass(Shapes.Keyed.class),
            forClass(Shapes.Invoice.class),
            forClass(Shapes.Tree.class),
            forClass(Shapes.Basket.class),
            forClass(Shapes.Parcel.class),
            forClass(Shapes.Outcome.class),
            forClass(Shapes.Tone.class),
            forClass(BigDecimal.class),
            forClass(ZonedDateTime.class),
            forClass(ZoneId.class),
            forClassWithGenerics(List.class, Shapes.Outcome.class),
            forClassWithGenerics(List.class, Shapes.Pet.class),
            forClassWithGenerics(List.class, Shapes.Sku.class),
            forClassWithGenerics(Set.class, Shapes.Basket.class),
            forClassWithGenerics(Map.class, UUID.class, Shapes.Outcome.class),
            forClassWithGenerics(Shapes.Page.class, Shapes.Outcome.class),
            forClassWithGenerics(Shapes.Page.class, forClassWithGenerics(List.class, Shapes.Times.class)),
            forClassWithGenerics(List.class, forClassWithGenerics(Shapes.Answer.class, Shapes.Outcome.class)));

    private static final List<ResolvableType> DOUBTFUL = Stream.of(
                    Shapes.Outgoing.class,
                    Shapes.Entity.class,
                    Shapes.Secretive.class,
                    Shapes.Greeting.class,
                    Shapes.Email.class,
                    Shapes.Untyped.class,
                    Shapes.Tagged.class,
                    Shapes.Grid.class,
                    Shapes.Discount.class,
                    Shapes.Shout.class,
                    Shapes.Labels.class)
            .map(ResolvableType::forClass)
            .toList();

    @AutoClose
    private static final LocalServer SERVER = LocalServer.start();

    private final Values values = new Values(SEED);
    private int refused;

    @ParameterizedTest
    @EnumSource
    void everyValueOfAnOrdinaryTypeArrivesEqual(Mapper mapper) {
        forEachType(mapper, ORDINARY, (holdfast, type) -> {
            send(holdfast, mapper.codec(type.getType()), type, (value, refusal) -> {
                throw new AssertionError("Seed " + SEED + " gave " + Values.describe(value, true), refusal);
            });
        });
    }

    @ParameterizedTest
    @EnumSource
    void everyOtherValueArrivesEqualOrIsRefused(Mapper mapper) {
        forEachType(mapper, DOUBTFUL, (holdfast, type) -> {
            send(holdfast, mapper.codec(type.getType()), type, (value, refusal) -> {
                assertThat(refusal).hasMessageContaining("At " + type.toClass().getSimpleName());
                refused++;
            });
        });

        int sent = DOUBTFUL.size() * (THROUGH_THE_CODEC + 2 * THROUGH_REDIS);
        assertThat(refused).isBetween(sent / 4, sent * 3 / 4);
    }

    private static void forEachType(
            Mapper mapper, List<ResolvableType> types, BiConsumer<Holdfast, ResolvableType> test) {
        try (Holdfast holdfast = Holdfast.builder()
                .url(SERVER.url())
                .namespace(UUID.randomUUID().toString())
                .codec(mapper.codecs)
                .build()) {
            types.forEach(type -> test.accept(holdfast, type));
        }
    }

    /** One codec gets all the values, so that the later ones meet what it has learned from the earlier. */
    private void send(
            Holdfast holdfast, Codec<Object> codec, ResolvableType type, BiConsumer<Object, Exception> onRefusal) {
        for (int i = 0; i < THROUGH_THE_CODEC; i++) {
            Object value = values.next(type);
            byte[] json;
            try {
                json = codec.encode(value);
            } catch (Exception e) {
                onRefusal.accept(value, e);
                continue;
            }
            try {
                assertEqual(codec.decode(json), value);
            } catch (Exception e) {
                throw new AssertionError("Seed " + SEED + " gave a " + type + " that cannot be read.", e);
            }
        }
        JobQueue<Object> queue = holdfast.queue("payloads", codec);
        List<Object> accepted = new ArrayList<>();
        for (int i = 0; i < THROUGH_REDIS; i++) {
            Object value = values.next(type);
            try {
                queue.enqueue(value);
                accepted.add(value);
            } catch (IllegalArgumentException e) {
                onRefusal.accept(value, e);
            }
        }
        List<Claim<Object>> claims = queue.claim(THROUGH_REDIS, Duration.ZERO);
        assertThat(claims).hasSameSizeAs(accepted);
        for (int i = 0; i < claims.size(); i++) {
            assertEqual(claims.get(i).job().payload(), accepted.get(i));
            claims.get(i).complete();
        }
        sendResults(holdfast.queue("results", Integer.class), codec, type, onRefusal);
    }

    private void sendResults(
            JobQueue<Integer> queue,
            Codec<Object> codec,
            ResolvableType type,
            BiConsumer<Object, Exception> onRefusal) {
        queue.enqueueAll(Stream.iterate(0, i -> i + 1).limit(THROUGH_REDIS).toList());
        for (Claim<Integer> claim : queue.claim(THROUGH_REDIS, Duration.ZERO)) {
            Object value = values.next(type);
            try {
                claim.job().setResult(value);
            } catch (IllegalArgumentException e) {
                onRefusal.accept(value, e);
                continue;
            } finally {
                claim.complete();
            }
            assertEqual(
                    queue.awaitResult(claim.job().id(), codec, Duration.ZERO)
                            .value()
                            .orElseThrow(),
                    value);
        }
    }

    private static void assertEqual(Object arrived, Object sent) {
        boolean typed = !(sent instanceof Shapes.Untyped);
        assertThat(Values.describe(arrived, typed)).as("seed %d", SEED).isEqualTo(Values.describe(sent, typed));
    }
}
