package dev.holdfast.topic;

import static dev.holdfast.support.Waits.eventually;
import static dev.holdfast.support.Waits.next;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfast.Codec;
import dev.holdfast.Enqueued;
import dev.holdfast.Group;
import dev.holdfast.GroupOptions;
import dev.holdfast.Holdfast;
import dev.holdfast.PermanentFailure;
import dev.holdfast.RetryAfter;
import dev.holdfast.RetryPolicy;
import dev.holdfast.Topic;
import dev.holdfast.TopicOptions;
import dev.holdfast.Worker;
import dev.holdfast.codec.TypeRef;
import dev.holdfast.support.DirectFeed;
import dev.holdfast.support.Drains;
import dev.holdfast.support.TestRedis;
import io.lettuce.core.Range;
import io.lettuce.core.StreamMessage;
import io.lettuce.core.XAddArgs;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TopicTest {
    record Line(String sku, int count) {}

    record Order(String id, int total, boolean gift, Instant at, String note, List<Line> lines) {}

    record Wrapper(String payload) {}

    @RegisterExtension
    final TestRedis redis = new TestRedis();

    @Test
    void everyGroupGetsEveryEntryFromWhereItStarts() {
        Topic<String> topic = orders();
        List<Enqueued> early = topic.publishAll(List.of("a", "b"));
        Group<String> fromNow = topic.group("now", GroupOptions.defaults().startAt(GroupOptions.NOW));
        Group<String> fromId =
                topic.group("id", GroupOptions.defaults().startAt(early.get(0).id()));
        topic.publish("c");

        assertThat(drain(topic.group("all"))).containsExactly("a", "b", "c");
        assertThat(drain(fromId)).containsExactly("b", "c");
        assertThat(drain(fromNow)).containsExactly("c");
        assertThat(topic.groupNames()).containsExactly("all", "id", "now");
        assertThat(redis.commands().xrange("orders", Range.unbounded()).get(0).getBody())
                .isEqualTo(Map.of("payload", "a"));
    }

    @Test
    void entriesOfOtherClientsArriveAsAMapARecordOrText() {
        redis.commands().xadd("orders", "sku", "x\"1", "count", "3", "extra", "ignored");
        Holdfast holdfast = redis.holdfast();

        assertThat(drain(holdfast.topic("orders", Line.class).group("records"))).containsExactly(new Line("x\"1", 3));
        assertThat(drain(holdfast.topic("orders", Codec.json(new TypeRef<Map<String, String>>() {}))
                        .group("maps")))
                .containsExactly(Map.of("sku", "x\"1", "count", "3", "extra", "ignored"));
        assertThat(drain(orders().group("text")))
                .containsExactly("{\"sku\":\"x\\\"1\",\"count\":\"3\",\"extra\":\"ignored\"}");
    }

    @Test
    void theFieldsLayoutIsReadableByOthersAndComesBackWhole() {
        TopicOptions fields = TopicOptions.defaults().layout(TopicOptions.Layout.FIELDS);
        Topic<Order> topic = redis.holdfast().topic("orders", Order.class, fields);
        Order flat = new Order("o1", 12, true, Instant.parse("2030-01-02T03:04:05Z"), null, null);
        Order nested = new Order("ö2", 0, false, null, "{not json", List.of(new Line("ü", 2)));
        Topic<Wrapper> wrappers = redis.holdfast().topic("wrappers", Wrapper.class, fields);

        topic.publishAll(List.of(flat, nested));
        wrappers.publishAll(List.of(new Wrapper("alone"), new Wrapper(null)));

        assertThat(redis.commands().xrange("orders", Range.unbounded()).get(0).getBody())
                .isEqualTo(Map.of("id", "o1", "total", "12", "gift", "true", "at", "2030-01-02T03:04:05Z"));
        assertThat(drain(topic.group("g"))).containsExactly(flat, nested);
        assertThat(drain(wrappers.group("g"))).containsExactly(new Wrapper("alone"), new Wrapper(null));
    }

    @Test
    void aRetryAndARetriedDeadLetterReachOnlyTheirGroupEvenOnceTheOriginalIsGone() {
        Topic<String> topic = orders();
        Group<String> picky = topic.group("picky");
        Group<String> other = topic.group("other");
        String id = topic.publish("order").id();
        try (Worker worker = redis.holdfast()
                .worker()
                .retry(RetryPolicy.fixed(Duration.ZERO).maxAttempts(2))
                .handle(picky, job -> {
                    throw new IOException("no stock");
                })
                .start()) {
            eventually().until(() -> picky.stats().dead() == 1);
        }
        assertThat(drain(other)).containsExactly("order");

        StreamMessage<String, String> quarantined = redis.commands()
                .xrange("holdfast:{orders}:group:picky:quarantine", Range.unbounded())
                .get(0);
        assertThat(quarantined.getBody())
                .containsAllEntriesOf(Map.of(
                        "payload",
                        "order",
                        "holdfast:id",
                        id,
                        "holdfast:errorClass",
                        "java.io.IOException",
                        "holdfast:deliveries",
                        "2"));
        redis.commands().xdel("orders", id);
        assertThat(picky.deadLetters().retry(id)).isTrue();

        assertThat(drain(picky)).containsExactly("order");
        assertThat(drain(other)).isEmpty();
        assertThat(picky.stats().counts())
                .containsAllEntriesOf(Map.of("delivered", 1L, "requeued", 1L, "quarantined", 1L, "acknowledged", 1L));
    }

    @Test
    void anEntryTooWideForLuaIsQuarantinedAndRetriedWhole() {
        Map<String, String> wide =
                IntStream.range(0, 5_000).boxed().collect(Collectors.toMap(i -> "f" + i, i -> "v" + i));
        redis.commands().xadd("orders", wide);
        Group<Map<String, String>> group = redis.holdfast()
                .topic("orders", Codec.json(new TypeRef<Map<String, String>>() {}))
                .group("g");
        try (Worker worker = redis.holdfast()
                .worker()
                .handle(group, job -> {
                    throw new PermanentFailure("too wide");
                })
                .start()) {
            eventually().until(() -> group.stats().dead() == 1);
        }

        group.deadLetters().retryAll();

        assertThat(drain(group)).containsExactly(wide);
    }

    @Test
    void idsOfAnyWidthAreAcknowledged() {
        List<String> ids = List.of("1-9", "1-10", "9-0", "10-0", "18446744073709551615-1");
        ids.forEach(id -> redis.commands().xadd("orders", new XAddArgs().id(id), "payload", id));

        assertThat(drain(orders().group("g"))).isEqualTo(ids);
    }

    @Test
    void aDeletedGroupIsMadeAgainWithoutLosingWhatWasPending() throws InterruptedException {
        Topic<String> topic = orders();
        topic.publishAll(List.of("history 1", "history 2"));
        Group<String> group = topic.group("g", GroupOptions.defaults().startAt(GroupOptions.NOW));
        topic.publish("pending");
        BlockingQueue<String> ran = new LinkedBlockingQueue<>();
        AtomicBoolean first = new AtomicBoolean(true);
        redis.holdfast()
                .worker()
                .handle(group, job -> {
                    ran.add(job.payload());
                    if (first.getAndSet(false)) {
                        throw new RetryAfter(Duration.ofHours(1));
                    }
                })
                .start();
        assertThat(next(ran)).isEqualTo("pending");
        eventually().until(() -> group.stats().delayed() == 1);

        redis.commands().xgroupDestroy("orders", "g");

        assertThat(next(ran)).isEqualTo("pending");
        eventually().until(() -> group.stats().isDrained());
        assertThat(ran).isEmpty();
    }

    @Test
    void workGoesOnWhenTheStreamIsDeletedOrTheServerFlushed() throws InterruptedException {
        BlockingQueue<String> ran = new LinkedBlockingQueue<>();
        Group<String> group = orders().group("g", GroupOptions.defaults().startAt(GroupOptions.NOW));
        redis.holdfast().worker().handle(group, job -> ran.add(job.payload())).start();

        for (Runnable damage :
                List.<Runnable>of(() -> {}, () -> redis.commands().del("orders"), redis.commands()::flushall)) {
            damage.run();
            redis.commands().xadd("orders", "payload", "next");
            assertThat(next(ran)).isEqualTo("next");
            eventually().until(() -> group.stats().isDrained());
        }
        assertThat(redis.holdfast().topicNames()).containsExactly("orders");
    }

    @Test
    void aGroupAtTheStartOfAStreamNeverSearchesItFromTheEnd() {
        redis.commands().xadd("orders", new XAddArgs().id("0-1"), "payload", "lowest");
        DirectFeed feed = new DirectFeed(orders().group("g"));
        feed.rescue();
        feed.claim(1);
        feed.rescue();

        assertThat(redis.commands().info("commandstats")).contains("xreadgroup").doesNotContain("xrevrange");
    }

    @Test
    void lagIsRightAfterDeletions() {
        Topic<String> topic = orders();
        topic.publish("read");
        Group<String> group = topic.group("g");
        drain(group);
        List<Enqueued> unread = topic.publishAll(List.of("a", "b", "c"));
        assertThat(group.stats().lag()).isEqualTo(3);

        redis.commands().xdel("orders", unread.get(1).id());
        assertThat(group.stats().lag()).isEqualTo(2);
        assertThat(group.stats().isLagExact()).isTrue();

        redis.commands().xdel("orders", unread.get(0).id(), unread.get(2).id());
        assertThat(group.stats().isDrained()).isTrue();
    }

    @Test
    void theKeyIsTheNameBehindTheNamespaceUnlessAnotherIsNamed() {
        Holdfast shop = redis.connect(builder -> builder.namespace("shop"));
        shop.topic("orders", String.class).publish("a");
        shop.topic("legacy", String.class, TopicOptions.defaults().key("old}:{stream"))
                .publish("b");

        assertThat(redis.commands().xlen("shop:orders")).isEqualTo(1);
        assertThat(redis.commands().xlen("old}:{stream")).isEqualTo(1);
        Group<String> byName = redis.connect(builder -> builder.namespace("shop"))
                .topic("legacy", String.class)
                .group("g");
        assertThat(byName.stats().lag()).isEqualTo(1);
        assertThat(byName.audit().problems()).isEmpty();
    }

    @Test
    void lookingCreatesNothingAndDeletingLeavesNothing() {
        Topic<String> topic = orders();
        assertThat(topic.exists()).isFalse();
        assertThat(topic.findGroup("g")).isEmpty();
        assertThat(redis.commands().dbsize()).isZero();

        topic.publish("a");
        drain(topic.group("g"));
        topic.delete();

        assertThat(redis.commands().keys("*")).isEmpty();
    }

    @Test
    void aKeyThatIsNoStreamIsNamedAndLeftAlone() {
        redis.commands().lpush("orders", "mine");

        assertThatThrownBy(() -> orders().publish("a"))
                .hasMessageContaining("'orders' has the wrong type: it is a list");
        assertThatThrownBy(() -> orders().group("g")).hasMessageContaining("'orders' has the wrong type");
        assertThat(redis.commands().keys("*")).containsExactly("orders");
    }

    private Topic<String> orders() {
        return redis.holdfast().topic("orders", String.class);
    }

    private <T> List<T> drain(Group<T> group) {
        return Drains.drain(redis.holdfast(), group);
    }
}
