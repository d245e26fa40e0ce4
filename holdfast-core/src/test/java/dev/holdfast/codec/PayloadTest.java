package dev.holdfast.codec;

import static dev.holdfast.support.Waits.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfast.Claim;
import dev.holdfast.Codec;
import dev.holdfast.JobQueue;
import dev.holdfast.Schedule;
import dev.holdfast.Topic;
import dev.holdfast.TopicOptions;
import dev.holdfast.support.TestRedis;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Each way to send a value keeps to the rules for payloads. The Spring tests try those rules on both Jacksons. */
class PayloadTest {
    static class Notice {
        public String to;
    }

    static class Sms extends Notice {
        public String phone;
    }

    sealed interface Outcome {}

    record Sent(int count) implements Outcome {}

    record Bounced(String reason) implements Outcome {}

    record Charge(long cents) {}

    record Renamed(long amountCents) {}

    @RegisterExtension
    final TestRedis redis = new TestRedis();

    private static void assertRefused(ThrowingCallable call, String... words) {
        assertThatIllegalArgumentException().isThrownBy(call).withMessageContainingAll(words);
    }

    @Test
    void aValueThatWouldChangeIsRefusedWhereverItIsSent() {
        JobQueue<Notice> queue = redis.holdfast().queue("notices", Notice.class);
        Topic<Notice> topic = redis.holdfast().topic("notices", Notice.class);
        Schedule hourly = Schedule.every(Duration.ofHours(1));

        assertRefused(() -> queue.enqueue(new Sms()), "Sms", "sealed");
        assertRefused(() -> queue.enqueueAll(List.of(new Notice(), new Sms())), "index 1", "Sms");
        assertRefused(() -> queue.schedules().put("hourly", hourly, new Sms()), "Sms");
        assertRefused(() -> topic.publish(new Sms()), "Sms");

        assertThat(queue.claim(1, Duration.ZERO)).isEmpty();
        assertThat(queue.schedules().list()).isEmpty();
        assertThat(redis.commands().xlen("notices")).isZero();
    }

    @Test
    void theFieldsLayoutRefusesWhatItWouldChange() {
        Codec<Map<String, Object>> untyped = Codec.json(new TypeRef<>() {});
        Topic<Map<String, Object>> topic = redis.holdfast()
                .topic("events", untyped, TopicOptions.defaults().layout(TopicOptions.Layout.FIELDS));
        Map<String, Object> texts = Map.of("id", "7", "sizes", List.of(1, 2));

        topic.publish(texts);
        assertRefused(() -> topic.publish(Map.of("id", 7)), "Integer", "String");
        assertRefused(() -> topic.publish(Map.of("id", "7", "holdfast:headers", "{}")), "holdfast:headers");

        List<Map<String, Object>> arrived = new CopyOnWriteArrayList<>();
        redis.holdfast()
                .worker()
                .handle(topic.group("all"), job -> arrived.add(job.payload()))
                .start();
        eventually().untilAsserted(() -> assertThat(arrived).containsExactly(texts));
        assertThat(redis.commands().xlen("events")).isOne();
    }

    @Test
    void aResultIsStoredAsTheTypeOfWhatItHoldsOrRefused() {
        JobQueue<String> queue = redis.holdfast().queue("jobs", String.class);
        String id = queue.enqueue("job").id();
        Claim<String> claim = queue.claim(1, Duration.ZERO).get(0);
        Map<String, List<Outcome>> result = Map.of("a", List.of(new Sent(1), new Bounced("full")), "b", List.of());

        assertRefused(() -> claim.job().setResult(List.of(new Notice(), new Sms())), "The result", "List[0]");
        assertRefused(() -> claim.job().setResult(Map.of("id", UUID.randomUUID(), "count", 1)), "UUID");
        claim.job().setResult(Map.of("id", "7", "count", 1L, "sizes", List.of(0.5)));
        claim.job().setResult(result);
        claim.complete();

        Codec<Map<String, List<Outcome>>> codec = Codec.json(new TypeRef<>() {});
        assertThat(queue.awaitResult(id, codec, Duration.ZERO).value()).contains(result);
        assertThatThrownBy(() ->
                        queue.awaitResult(id, Codec.json(new TypeRef<Map<String, List<Integer>>>() {}), Duration.ZERO))
                .rootCause()
                .hasMessage("At Map[*][0]: The JSON does not fit java.lang.Integer.");
    }

    @Test
    void aJobWithARenamedFieldWaitsForAWorkerThatCanReadItAndDiesAfterADay() {
        JobQueue<Charge> before = redis.holdfast().queue("charges", Charge.class);
        JobQueue<Renamed> after = redis.holdfast().queue("charges", Renamed.class);
        String id = before.enqueue(new Charge(424_242)).id();

        assertThat(after.claim(1, Duration.ZERO)).isEmpty();
        assertThat(after.stats().dead()).isZero();

        String note = redis.commands().hget("holdfast:{charges}:notes", id);
        long dayAgo = Instant.now().minus(Duration.ofDays(1)).toEpochMilli();
        redis.commands()
                .hset("holdfast:{charges}:notes", id, note.replaceFirst("(?<=\"unknownSince\":)\\d+", "" + dayAgo));
        redis.holdfast().worker().handle(after, job -> {}).start();

        eventually().until(() -> after.stats().dead() == 1);
        assertThat(after.deadLetters().list(1).get(0).error())
                .contains("'amountCents'", "'cents'", "@JsonAlias")
                .doesNotContain("424242");
    }

    @Test
    void theErrorOfADeadLetterDoesNotQuoteItsPayload() {
        Codec<Integer> own = new Codec<>() {
            @Override
            public byte[] encode(Integer payload) {
                return payload.toString().getBytes(UTF_8);
            }

            @Override
            public Integer decode(byte[] bytes) {
                return Integer.valueOf(new String(bytes, UTF_8));
            }
        };
        JobQueue<String> raw = redis.holdfast().queue("charges", String.class);

        raw.enqueue("{\"cents\":\"hunter2\"}");
        assertThat(redis.holdfast().queue("charges", Charge.class).claim(1, Duration.ZERO))
                .isEmpty();
        raw.enqueue("hunter2");
        assertThat(redis.holdfast().queue("charges", own).claim(1, Duration.ZERO))
                .isEmpty();

        assertThat(raw.deadLetters().list(9))
                .extracting(dead -> dead.error())
                .noneMatch(error -> error.contains("hunter2"))
                .satisfiesExactlyInAnyOrder(
                        json -> assertThat(json).contains("At Charge.cents: The JSON does not fit long."),
                        other -> assertThat(other).contains("threw java.lang.NumberFormatException", "parseInt"));
    }
}
