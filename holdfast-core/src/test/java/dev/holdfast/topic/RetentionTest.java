package dev.holdfast.topic;

import static dev.holdfast.support.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.Group;
import dev.holdfast.GroupOptions;
import dev.holdfast.RetryAfter;
import dev.holdfast.Topic;
import dev.holdfast.TopicOptions;
import dev.holdfast.support.DirectFeed;
import dev.holdfast.support.Drains;
import dev.holdfast.support.TestRedis;
import io.lettuce.core.Range;
import io.lettuce.core.StreamMessage;
import io.lettuce.core.XAddArgs;
import io.lettuce.core.XReadArgs;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RetentionTest {
    private static final TopicOptions NONE = TopicOptions.defaults();

    @RegisterExtension
    final TestRedis redis = new TestRedis();

    @Test
    void nothingIsTrimmedByDefault() {
        Topic<String> topic = open(NONE);
        topic.publishAll(numbers(0, 300));

        Drains.drain(redis.holdfast(), topic.group("g"));
        topic.publish("more");

        assertThat(stored()).hasSize(301);
    }

    @Test
    void maxLengthTrimsExactlyWhereNoGroupNeedsTheEntries() {
        open(NONE.maxLength(130)).publishAll(numbers(0, 2_500));

        assertThat(stored()).isEqualTo(numbers(2_370, 2_500));
    }

    @Test
    void trimmingStopsAtWhatAGroupHasNotReadOrNotFinished() {
        Topic<String> topic = open(NONE.maxLength(10).trimWhenDone().maxAge(Duration.ofMillis(1)));
        Group<String> stuck = topic.group("stuck");
        Group<String> late = topic.group("late");
        topic.publishAll(numbers(0, 300));
        redis.holdfast()
                .worker()
                .handle(stuck, job -> {
                    if (job.payload().equals("150")) {
                        throw new RetryAfter(Duration.ofHours(1));
                    }
                })
                .start();
        eventually().until(() -> stuck.stats().acknowledged() == 299);

        topic.publish("300");
        assertThat(stored()).isEqualTo(numbers(0, 301));

        assertThat(Drains.drain(redis.holdfast(), late)).hasSize(301);
        eventually().untilAsserted(() -> assertThat(stored()).isEqualTo(numbers(150, 301)));
    }

    @Test
    void trimWhenDoneEmptiesTheStreamButLeavesOneWithNoGroupAlone() {
        Topic<String> topic = open(NONE.trimWhenDone());
        topic.publishAll(numbers(0, 2_500));
        assertThat(stored()).hasSize(2_500);

        Group<String> group = topic.group("g");
        redis.holdfast().worker().handle(group, job -> {}).start();

        eventually().until(() -> stored().isEmpty());
        assertThat(group.stats().acknowledged()).isEqualTo(2_500);
    }

    @Test
    void aGroupThatIsDeletedOrRewoundKeepsItsUnreadEntries() {
        Topic<String> topic = open(NONE.maxLength(10));
        Group<String> group = topic.group("g");
        topic.publishAll(numbers(0, 500));

        redis.commands().xgroupDestroy("orders", "g");
        topic.publish("500");
        assertThat(stored()).hasSize(501);

        topic.group("g", GroupOptions.defaults().startAt(GroupOptions.NOW));
        redis.commands().xadd("orders", "payload", "501");
        new DirectFeed(group).claim(1);
        redis.commands().xgroupSetid(XReadArgs.StreamOffset.from("orders", "0"), "g");
        topic.publish("502");
        assertThat(stored()).hasSize(503);
    }

    @Test
    void maxAgeGoesByTheIds() {
        redis.commands().xadd("orders", new XAddArgs().id("1000-0"), "payload", "ancient");

        open(NONE.maxAge(Duration.ofHours(1))).publishAll(List.of("a", "b"));

        assertThat(stored()).containsExactly("a", "b");
    }

    @Test
    void aHardCapCountsWhatItDropsForEachGroup() {
        Topic<String> topic = open(NONE.hardCap(100));
        Group<String> ahead = topic.group("ahead");
        Group<String> behind = topic.group("behind");
        topic.publishAll(numbers(0, 80));
        Drains.drain(redis.holdfast(), ahead);

        topic.publishAll(numbers(80, 200));

        assertThat(stored()).isEqualTo(numbers(100, 200));
        assertThat(ahead.stats().dropped()).isEqualTo(20);
        assertThat(behind.stats().dropped()).isEqualTo(100);
        assertThat(behind.stats().lag()).isEqualTo(100);
    }

    @Test
    void storedRulesHoldForEveryHandleUntilTheyAreRemoved() {
        open(NONE.maxLength(1));
        Topic<String> other = redis.connect(builder -> builder).topic("orders", String.class);

        other.publishAll(List.of("a", "b"));
        open(NONE.keepAll());
        other.publish("c");

        assertThat(stored()).containsExactly("b", "c");
    }

    private Topic<String> open(TopicOptions options) {
        return redis.holdfast().topic("orders", String.class, options);
    }

    private List<String> stored() {
        return redis.commands().xrange("orders", Range.unbounded()).stream()
                .map(StreamMessage::getBody)
                .map(body -> body.get("payload"))
                .toList();
    }

    private static List<String> numbers(int from, int to) {
        return IntStream.range(from, to).mapToObj(Integer::toString).toList();
    }
}
