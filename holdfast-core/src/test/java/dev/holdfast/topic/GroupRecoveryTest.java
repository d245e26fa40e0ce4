package dev.holdfast.topic;

import static dev.holdfast.support.Waits.eventually;
import static dev.holdfast.support.Waits.next;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.Enqueued;
import dev.holdfast.Group;
import dev.holdfast.GroupOptions;
import dev.holdfast.Handler;
import dev.holdfast.Job;
import dev.holdfast.Topic;
import dev.holdfast.Worker;
import dev.holdfast.admin.PendingEntries;
import dev.holdfast.admin.PendingEntry;
import dev.holdfast.admin.PendingSummary;
import dev.holdfast.internal.consumer.Delivery;
import dev.holdfast.internal.consumer.Feed;
import dev.holdfast.internal.consumer.Verdict;
import dev.holdfast.support.DirectFeed;
import dev.holdfast.support.Drains;
import dev.holdfast.support.TestRedis;
import io.lettuce.core.Consumer;
import io.lettuce.core.XClaimArgs;
import io.lettuce.core.XGroupCreateArgs;
import io.lettuce.core.XReadArgs;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class GroupRecoveryTest {
    private static final GroupOptions EAGER = GroupOptions.defaults().foreignIdle(Duration.ZERO);

    @RegisterExtension
    final TestRedis redis = new TestRedis();

    private final BlockingQueue<Job<String>> runs = new LinkedBlockingQueue<>();
    private Topic<String> topic;

    @BeforeEach
    void makeAGroupAsAnotherProgramWould() {
        redis.commands()
                .xgroupCreate(XReadArgs.StreamOffset.from("orders", "0"), "g", XGroupCreateArgs.Builder.mkstream());
        topic = redis.holdfast().topic("orders", String.class);
    }

    @Test
    void entriesPendingWithAConsumerThatIsGoneAreWorkedOffAndReconcile() {
        leavePending("gone", 3_000);
        topic.publishAll(Collections.nCopies(500, "new"));
        Group<String> group = topic.group("g", EAGER);

        serve(group, 16, runs::add);
        eventually().until(() -> group.stats().isDrained());

        assertThat(runs).extracting(Job::id).hasSize(3_500).doesNotHaveDuplicates();
        assertThat(group.stats().counts())
                .containsAllEntriesOf(Map.of(
                        "delivered",
                        500L,
                        "claimed",
                        3_000L,
                        "adopted",
                        3_000L,
                        "acknowledged",
                        3_500L,
                        "settledElsewhere",
                        0L));
    }

    @Test
    void anotherProgramsEntriesAreLeftAloneUntilTheirLongerThreshold() throws InterruptedException {
        List<String> ids = leavePending("slow", 1_200);
        redis.commands()
                .xclaim(
                        "orders",
                        Consumer.from("g", "slow"),
                        XClaimArgs.Builder.minIdleTime(0).idle(61_000),
                        ids.get(1_100));
        Group<String> group = topic.group("g");

        redis.holdfast()
                .worker()
                .lease(Duration.ofMillis(200))
                .handle(group, runs::add)
                .start();

        assertThat(next(runs).id()).isEqualTo(ids.get(1_100));
        eventually()
                .during(Duration.ofSeconds(2))
                .until(() -> runs.isEmpty() && group.stats().pending() == 1_199);
    }

    @Test
    void recoveredEntriesRunInTheOrderOfTheStream() {
        List<String> ids = leavePending("gone", 120);
        Group<String> group = topic.group("g", EAGER);

        serve(group, 1, runs::add);
        eventually().until(() -> group.stats().isDrained());

        assertThat(runs).extracting(Job::id).isEqualTo(ids);
    }

    @Test
    void aLongListWithNothingToRecoverIsNotWalkedOverAndOver() {
        leavePending("busy", 5_000);
        DirectFeed feed = new DirectFeed(topic.group("g"));
        eventually()
                .until(() ->
                        feed.rescue() == 0 && redis.commands().hexists("holdfast:{orders}:group:g:meta", "walkAt"));

        feed.rescue();

        assertThat(redis.commands().hget("holdfast:{orders}:group:g:meta", "cursor"))
                .isNull();
        assertThat(new DirectFeed(topic.group("g", EAGER)).rescue()).isEqualTo(100);
    }

    @Test
    void recoveryKeepsToItsRate() {
        leavePending("gone", 110);
        Group<String> group = topic.group("g", EAGER.recoveryRate(100));
        long start = System.nanoTime();

        serve(group, 16, job -> {});
        serve(group, 16, job -> {});
        eventually().until(() -> group.stats().isDrained());

        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofSeconds(1));
    }

    @Test
    void recoveredEntriesLeaveHalfTheSlotsToNewOnes() throws InterruptedException {
        leavePending("gone", 50);
        Group<String> group = topic.group("g", EAGER);
        CountDownLatch finish = new CountDownLatch(1);
        serve(group, 4, job -> {
            if (job.payload().equals("new")) {
                runs.add(job);
            } else {
                finish.await();
            }
        });
        eventually().until(() -> group.stats().active() == 2 && group.stats().ready() == 48);

        topic.publish("new");

        assertThat(next(runs).payload()).isEqualTo("new");
        finish.countDown();
        eventually().until(() -> group.stats().isDrained());
    }

    @Test
    void aSingleSlotTakesRecoveredAndNewEntriesInTurn() {
        leavePending("gone", 20);
        Group<String> group = topic.group("g", EAGER);
        group.pending()
                .claim(
                        "holdfast:waiting",
                        Duration.ZERO,
                        group.pending().stream(Duration.ZERO)
                                .map(PendingEntry::id)
                                .toList());
        topic.publishAll(Collections.nCopies(20, "new"));

        assertThat(Drains.drain(redis.holdfast(), group).subList(0, 4)).containsExactly("left", "new", "left", "new");
    }

    @Test
    void entriesDeletedWhilePendingAreCountedAndReported() {
        List<String> ids = leavePending("gone", 3);
        redis.commands().xdel("orders", ids.get(1));
        Group<String> group = topic.group("g", EAGER);

        assertThat(Drains.drain(redis.holdfast(), group)).hasSize(2);
        assertThat(group.stats().deleted()).isEqualTo(1);
        assertThat(group.audit().remarks()).containsExactly("1 entries were deleted from the stream while pending.");
    }

    @Test
    void anEntryDeletedWhileItRunsIsLeftToFinish() throws InterruptedException {
        Group<String> group = topic.group("g");
        CountDownLatch finish = new CountDownLatch(1);
        Job<String> running = startBlocked(group, finish);

        redis.commands().xdel("orders", running.id());

        eventually().during(Duration.ofSeconds(1)).until(() -> group.stats().deleted() == 1 && !running.isCancelled());
        finish.countDown();
    }

    @Test
    void anEntryDeliveredTooOftenIsQuarantinedUnrun() {
        String id = leavePending("crashing", 1).get(0);
        redis.commands()
                .xclaim(
                        "orders",
                        Consumer.from("g", "crashing"),
                        XClaimArgs.Builder.minIdleTime(0).retryCount(5),
                        id);
        Group<String> group = topic.group("g", EAGER.maxDeliveries(5));

        assertThat(Drains.drain(redis.holdfast(), group)).isEmpty();
        assertThat(group.deadLetters().find(id)).hasValueSatisfying(dead -> {
            assertThat(dead.deliveries()).hasValue(5);
            assertThat(dead.error()).startsWith("TooManyDeliveries");
        });
    }

    @Test
    void renewalDoesNotRaiseTheDeliveryCount() throws InterruptedException {
        Group<String> group = topic.group("g");
        CountDownLatch finish = new CountDownLatch(1);
        startBlocked(group, finish);
        long start = System.nanoTime();

        eventually().until(() -> group.stats().longestIdle().plusSeconds(1).toNanos() < System.nanoTime() - start);

        assertThat(group.pending().stream(Duration.ZERO))
                .extracting(PendingEntry::deliveries)
                .containsExactly(1L);
        finish.countDown();
    }

    @Test
    void anEntryThatWasTakenAndGivenBackIsNoLongerOwned() throws InterruptedException {
        Group<String> group = topic.group("g");
        Job<String> first = startBlocked(group, new CountDownLatch(1));
        String consumer =
                group.pending().stream(Duration.ZERO).findFirst().orElseThrow().consumer();

        redis.commands().xclaim("orders", Consumer.from("g", consumer), 0, first.id());

        eventually().until(first::isCancelled);
        assertThat(next(runs).id()).isEqualTo(first.id());
    }

    @Test
    void oneLostEntryIsRefusedAmongManyThatAreAcknowledged() {
        topic.publishAll(Collections.nCopies(120, "x"));
        Group<String> group = topic.group("g");
        DirectFeed feed = new DirectFeed(group);
        feed.settle(feed.claim(40).deliveries(), Verdict.COMPLETE);
        List<Delivery> earlier = feed.claim(40).deliveries();
        List<Delivery> later = feed.claim(40).deliveries();
        redis.commands()
                .xclaim("orders", Consumer.from("g", "thief"), 0, earlier.get(7).id());

        feed.settle(later, Verdict.COMPLETE);
        List<Feed.Settlement> settlements = earlier.stream()
                .map(entry -> new Feed.Settlement(entry, Verdict.COMPLETE))
                .toList();

        assertThat(feed.exchange(settlements, 0, false, Duration.ofHours(1)).refused())
                .containsExactly(earlier.get(7));
        assertThat(group.pending().summary().byConsumer()).isEqualTo(Map.of("thief", 1L));
        assertThat(group.stats().acknowledged()).isEqualTo(119);
    }

    @Test
    void largeEntriesBehindSmallOnesAreStillReadAFewMebibytesAtATime() {
        topic.publishAll(Collections.nCopies(20, "small"));
        topic.publishAll(Collections.nCopies(12, "x".repeat(1_000_000)));

        assertThat(new DirectFeed(topic.group("g")).claim(256).deliveries()).hasSizeBetween(21, 25);
    }

    @Test
    void whatOtherClientsAcknowledgeIsReportedApart() throws InterruptedException {
        Group<String> group = topic.group("g");
        CountDownLatch finish = new CountDownLatch(1);
        Job<String> running = startBlocked(group, finish);

        redis.commands().xack("orders", "g", running.id());
        finish.countDown();

        assertThat(group.stats().settledElsewhere()).isEqualTo(1);
        assertThat(group.audit().remarks()).singleElement().asString().contains("by other clients");
    }

    @Test
    void theAuditNoticesCountersThatDoNotAddUp() {
        topic.publish("a");
        Drains.drain(redis.holdfast(), topic.group("g"));

        redis.commands().hincrby("holdfast:{orders}:group:g:meta", "acknowledged", 1);

        assertThat(topic.group("g").audit().isClean()).isFalse();
        redis.expectAuditProblem("1 entries were taken on, but the states and counters add up to 2");
    }

    @Test
    void onlyOurOwnIdleConsumersAreRemoved() {
        redis.commands().xgroupCreateconsumer("orders", Consumer.from("g", "theirs"));
        Group<String> group = topic.group("g");
        topic.publish("a");
        try (Worker gone = redis.holdfast()
                .worker()
                .lease(Duration.ofMillis(500))
                .handle(group, job -> {})
                .start()) {
            eventually().until(() -> group.stats().isDrained());
            assertThat(consumers()).contains(gone.name());
        }

        serve(group, 1, job -> {});

        eventually().until(() -> !consumers().contains("/500ms"));
        assertThat(consumers()).contains("theirs");
    }

    @Test
    void thePendingListCanBeInspectedAndClaimed() {
        List<String> first = leavePending("one", 700);
        List<String> second = leavePending("two", 2);
        redis.commands()
                .xclaim(
                        "orders",
                        Consumer.from("g", "one"),
                        XClaimArgs.Builder.minIdleTime(0).idle(3_600_000),
                        first.get(600));
        Group<String> group = topic.findGroup("g").orElseThrow();
        PendingEntries pending = group.pending();

        PendingSummary summary = pending.summary();
        assertThat(summary.total()).isEqualTo(702);
        assertThat(summary.lowestId()).contains(first.get(0));
        assertThat(summary.highestId()).contains(second.get(1));
        assertThat(summary.byConsumer()).isEqualTo(Map.of("one", 700L, "two", 2L));
        assertThat(pending.stream(Duration.ZERO)).hasSize(702);
        assertThat(pending.stream(Duration.ZERO, "two"))
                .extracting(PendingEntry::id)
                .isEqualTo(second);
        assertThat(pending.stream(Duration.ofMinutes(30)))
                .extracting(PendingEntry::id)
                .containsExactly(first.get(600));
        assertThat(group.stats().longestIdle()).isGreaterThanOrEqualTo(Duration.ofHours(1));

        assertThat(pending.claim("three", Duration.ofMinutes(30), List.of(first.get(0), first.get(600), "5")))
                .containsExactly(first.get(600));
        assertThat(pending.stream(Duration.ZERO, "three"))
                .extracting(PendingEntry::deliveries)
                .containsExactly(3L);
    }

    private String consumers() {
        return redis.commands().xinfoConsumers("orders", "g").toString();
    }

    private Job<String> startBlocked(Group<String> group, CountDownLatch finish) throws InterruptedException {
        topic.publish("running");
        redis.holdfast()
                .worker()
                .lease(Duration.ofSeconds(2))
                .shutdownGrace(Duration.ZERO)
                .handle(group, job -> {
                    runs.add(job);
                    finish.await();
                })
                .start();
        return next(runs);
    }

    private void serve(Group<String> group, int concurrency, Handler<String> handler) {
        redis.holdfast()
                .worker()
                .concurrency(concurrency)
                .handle(group, handler)
                .start();
    }

    @SuppressWarnings("unchecked") // Lettuce takes the offsets as generic varargs.
    private List<String> leavePending(String consumer, int count) {
        List<Enqueued> added = topic.publishAll(Collections.nCopies(count, "left"));
        redis.commands().xreadgroup(Consumer.from("g", consumer), XReadArgs.StreamOffset.lastConsumed("orders"));
        return added.stream().map(Enqueued::id).toList();
    }
}
