package dev.holdfast.fault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.Enqueued;
import dev.holdfast.Holdfast;
import dev.holdfast.Job;
import dev.holdfast.JobQueue;
import dev.holdfast.PlainKeys;
import dev.holdfast.QueueOptions;
import dev.holdfast.Worker;
import dev.holdfast.internal.consumer.Delivery;
import dev.holdfast.internal.consumer.Verdict;
import dev.holdfast.support.DirectFeed;
import dev.holdfast.support.TestRedis;
import dev.holdfast.support.Waits;
import dev.holdfast.testsupport.Aftermath;
import dev.holdfast.testsupport.DroppedReply;
import dev.holdfast.testsupport.HeldRequest;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class LostReplyTest {
    @RegisterExtension
    final TestRedis redis = new TestRedis();

    static Stream<Arguments> faults() {
        return Stream.of(Work.Kind.values())
                .flatMap(kind -> Stream.of(Aftermath.values()).map(aftermath -> Arguments.of(kind, aftermath)));
    }

    @ParameterizedTest
    @MethodSource("faults")
    void enqueueWhoseReplyIsLostAddsEachJobOnce(Work.Kind kind, Aftermath aftermath) {
        Work work = Work.proxied(kind, redis);
        DroppedReply lost = redis.proxy().dropReply(Calls.carrying("twin"), aftermath);

        List<Enqueued> added = work.addAll(List.of("twin", "twin"));

        assertThat(lost.happened()).isTrue();
        Queue<String> ids = new ConcurrentLinkedQueue<>();
        work.worker(job -> ids.add(job.id())).start();
        work.awaitCompletions(2);
        assertThat(ids)
                .doesNotHaveDuplicates()
                .containsExactlyInAnyOrder(added.get(0).id(), added.get(1).id());
        work.assertDrained(2);
    }

    @ParameterizedTest
    @MethodSource("faults")
    void jobsOfAClaimWhoseReplyIsLostRunWithNoAttemptSpentAndNoRescue(Work.Kind kind, Aftermath aftermath) {
        Work work = Work.proxied(kind, redis);
        work.addAll(List.of("one", "two"));
        DroppedReply lost = redis.proxy().dropReply(Calls::isClaim, aftermath);

        work.worker().lease(Duration.ofHours(1)).start();

        assertThat(lost.await()).contains("one", "two");
        work.awaitCompletions(2);
        assertThat(work.runs()).containsExactlyInAnyOrder(new Work.Run("one", 1), new Work.Run("two", 1));
        work.assertDrained(2);
    }

    @Test
    void itemsTakenFromPlainKeysByAClaimWhoseReplyIsLostStillReachTheCaller() {
        redis.commands().lpush("inbox", "one", "two", "three");
        redis.commands().zadd("ranking", 1.0, "one", 2.0, "two", 3.0, "three");
        Holdfast holdfast = redis.connect(builder -> builder.url(redis.proxy().url()));

        for (PlainKeys keys :
                List.of(PlainKeys.list("inbox").processingList("running"), PlainKeys.sortedSets("ranking"))) {
            JobQueue<String> queue = holdfast.queue(
                    keys.keys().get(0), String.class, QueueOptions.defaults().from(keys));
            DroppedReply lost = redis.proxy().dropReply(Calls::isClaim, Aftermath.CUT);

            assertThat(queue.claim(2, Duration.ZERO))
                    .extracting(claim -> claim.job().payload())
                    .containsExactly("one", "two");
            assertThat(lost.await()).contains("one", "two");
            assertThat(queue.stats().upstream()).isEqualTo(1);
        }
        assertThat(redis.commands().lrange("running", 0, -1)).containsExactly("two", "one");
    }

    @ParameterizedTest
    @MethodSource("faults")
    void completionWhoseReplyIsLostCountsOnceAndIsReportedAsAccepted(Work.Kind kind, Aftermath aftermath) {
        Work work = Work.proxied(kind, redis);
        DroppedReply lost = redis.proxy().dropReply(Calls.settling(work.add("one")), aftermath);

        work.worker().start();

        lost.await();
        work.awaitCompletions(1);
        assertThat(work.runs()).hasSize(1);
        assertThat(work.leasesLost()).isZero();
        work.assertDrained(1);
    }

    @ParameterizedTest
    @MethodSource("faults")
    void failureWhoseReplyIsLostSpendsOneAttempt(Work.Kind kind, Aftermath aftermath) {
        Work work = Work.proxied(kind, redis);
        DroppedReply lost = redis.proxy().dropReply(Calls.settling(work.add("flaky")), aftermath);

        work.worker(LostReplyTest::failFirstAttempt).start();

        lost.await();
        work.awaitCompletions(1);
        assertThat(work.runs()).extracting(Work.Run::attempt).containsExactly(1, 2);
        assertThat(work.leasesLost()).isZero();
        work.assertDrained(1);
    }

    @ParameterizedTest
    @EnumSource
    void enqueueThatArrivesAfterItsRepeatAddsNothing(Work.Kind kind) {
        Work work = Work.proxied(kind, redis);
        work.add("loads the script");
        HeldRequest justRepeated = redis.proxy().holdBack(Calls.carrying("first"), Aftermath.CUT);
        work.add("first");
        assertThat(justRepeated.deliver()).contains("OK");

        HeldRequest longOvertaken = redis.proxy().holdBack(Calls.carrying("second"), Aftermath.CUT);
        work.add("second");
        work.add("third");
        assertThat(longOvertaken.deliver()).contains("SUPERSEDED");

        work.worker().concurrency(1).start();
        work.awaitCompletions(4);
        assertThat(work.payloadsRun()).containsExactly("loads the script", "first", "second", "third");
        work.assertDrained(4);
    }

    @ParameterizedTest
    @EnumSource
    void claimThatArrivesAfterItsWorkerHasGoneTakesNothing(Work.Kind kind) {
        Work work = Work.proxied(kind, redis);
        work.add("early");
        HeldRequest claim = redis.proxy().holdBack(Calls::isClaim, Aftermath.CUT);
        try (Worker worker = work.worker().lease(Duration.ofHours(1)).start()) {
            work.awaitCompletions(1);
        }
        work.add("late");

        assertThat(claim.deliver()).doesNotContain("NOSCRIPT", "late");

        work.worker().start();
        work.awaitCompletions(2);
        work.assertDrained(2);
    }

    @ParameterizedTest
    @EnumSource
    void failureThatArrivesDuringTheNextAttemptLeavesThatAttemptAlone(Work.Kind kind) {
        Work work = Work.proxied(kind, redis);
        HeldRequest failure = redis.proxy().holdBack(Calls.settling(work.add("flaky")), Aftermath.CUT);
        CountDownLatch gate = new CountDownLatch(1);
        work.worker(job -> {
                    failFirstAttempt(job);
                    gate.await();
                })
                .start();
        work.awaitRuns(2);

        assertThat(failure.deliver()).doesNotContain("NOSCRIPT");
        gate.countDown();

        work.awaitCompletions(1);
        assertThat(work.runs()).extracting(Work.Run::attempt).containsExactly(1, 2);
        work.assertDrained(1);
    }

    @Test
    void completionIsStillKnownToARepeatThatFollowsAnOutageLongerThanTheCallersRecord() {
        // A record lasts for the client's timeout and 15 seconds.
        Duration timeout = Duration.ofSeconds(3);
        JobQueue<String> queue = redis.connect(
                        builder -> builder.url(redis.proxy().url()).timeout(timeout))
                .queue("jobs", String.class);
        DirectFeed feed = new DirectFeed(queue);
        String id = redis.holdfast().queue("jobs", String.class).enqueue("one").id();
        List<Delivery> claimed = feed.claim(1).deliveries();
        DirectFeed otherWorker = new DirectFeed(redis.holdfast().queue("jobs", String.class));

        redis.proxy().refuseNewConnections();
        DroppedReply lost = redis.proxy().dropReply(Calls.settling(id), Aftermath.CUT);
        CompletableFuture<Void> accepted = CompletableFuture.runAsync(
                () -> feed.settle(claimed, Verdict.COMPLETE), task -> new Thread(task).start());
        lost.await();
        redis.awaitServerTime(timeout.plusSeconds(16));
        otherWorker.claim(1);
        otherWorker.rescue();
        redis.proxy().allowNewConnections();

        assertThat(accepted).succeedsWithin(Waits.DEADLINE);
    }

    private static void failFirstAttempt(Job<String> job) {
        if (job.attempt() == 1) {
            throw new IllegalStateException("Not this time.");
        }
    }
}
