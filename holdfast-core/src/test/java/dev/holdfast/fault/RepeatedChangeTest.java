package dev.holdfast.fault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.Claim;
import dev.holdfast.JobOptions;
import dev.holdfast.JobQueue;
import dev.holdfast.JobResult;
import dev.holdfast.QueueOptions;
import dev.holdfast.QueueStats;
import dev.holdfast.internal.consumer.Delivery;
import dev.holdfast.internal.consumer.Verdict;
import dev.holdfast.support.DirectFeed;
import dev.holdfast.support.TestRedis;
import dev.holdfast.support.Waits;
import dev.holdfast.testsupport.Aftermath;
import dev.holdfast.testsupport.DroppedReply;
import dev.holdfast.testsupport.HeldRequest;
import dev.holdfast.testsupport.Request;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Calls that steer a queue, when their reply is lost or they reach Redis after their own repeat. */
class RepeatedChangeTest {
    private static final Duration HOUR = Duration.ofHours(1);
    private static final JobOptions PLAIN = JobOptions.defaults();
    private static final Verdict DIE = new Verdict(Verdict.Action.DIE, Duration.ZERO, null, "a cause");
    private static final Verdict RETRY_LATER = new Verdict(Verdict.Action.RETRY, HOUR, null, "a cause");
    private static final Predicate<Request> NUMBERED = Calls.carrying("\"call\":");

    @RegisterExtension
    final TestRedis redis = new TestRedis();

    private JobQueue<String> proxied;
    private JobQueue<String> direct;
    private DirectFeed feed;

    @BeforeEach
    void openQueue() {
        proxied = redis.connect(builder -> builder.url(redis.proxy().url()).timeout(Waits.DEADLINE))
                .queue("jobs", String.class);
        direct = redis.holdfast().queue("jobs", String.class);
        feed = new DirectFeed(direct);
    }

    @Test
    void cancelAndRunNowWhoseRepliesAreLostStillSayThatTheyDidIt() {
        String id = direct.enqueue("job", PLAIN.delay(HOUR)).id();

        assertThat(withLostReply(() -> proxied.runNow(id))).isTrue();
        assertThat(withLostReply(() -> proxied.cancel(id))).isTrue();

        assertThat(direct.stats()).returns(1L, QueueStats::cancelled).returns(1L, QueueStats::removed);
    }

    @Test
    void purgeWhoseReplyIsLostCountsEachJobOnce() {
        direct.enqueueAll(Collections.nCopies(1_200, "job"), PLAIN.orderKey("key"));

        assertThat(withLostReply(proxied::purge)).isEqualTo(1_200);
    }

    @Test
    void claimWhoseReplyIsLostSpendsTheLimitsOnce() {
        direct.configure(QueueOptions.defaults().rateLimit(4, HOUR).maxActive(4));
        proxied.enqueueAll(Collections.nCopies(10, "job"));

        assertThat(withLostReply(() -> proxied.claim(3, Duration.ZERO))).hasSize(3);

        assertThat(direct.claim(3, Duration.ZERO)).hasSize(1);
    }

    @Test
    void completionWhoseReplyIsLostPassesItsKeyOnOnceAndKeepsItsResult() {
        proxied.enqueueAll(List.of("first", "second", "third"), PLAIN.orderKey("key"));
        Claim<String> first = proxied.claim(1, Duration.ZERO).get(0);
        first.job().setResult("done");

        assertThat(withLostReply(first::complete)).isTrue();

        assertThat(direct.stats()).returns(1L, QueueStats::ready).returns(1L, QueueStats::blocked);
        JobResult<String> result = direct.awaitResult(first.job().id(), String.class, Duration.ZERO);
        assertThat(result.value()).contains("done");
    }

    @Test
    void enqueueThatFillsTheQueueIsNotRefusedWhenItIsRepeated() {
        proxied.configure(QueueOptions.defaults().maxLength(2));

        assertThat(withLostReply(() -> proxied.enqueueAll(List.of("one", "two"))))
                .hasSize(2);

        assertThat(direct.stats().enqueued()).isEqualTo(2);
    }

    @Test
    void lateCopyOfACancelThatFoundTheJobDeadLeavesItAloneOnceItIsRetried() {
        String id = direct.enqueue("job").id();
        feed.settle(feed.claim(1).deliveries(), DIE);
        HeldRequest late = lateCopyOf(() -> proxied.cancel(id));
        direct.deadLetters().retry(id);

        assertChangesNothing(late);
    }

    @Test
    void lateCopyOfARunNowThatFoundTheJobRunningLeavesItsBackoffAlone() {
        String id = direct.enqueue("job").id();
        List<Delivery> running = feed.claim(1).deliveries();
        HeldRequest late = lateCopyOf(() -> proxied.runNow(id));
        feed.settle(running, RETRY_LATER);

        assertChangesNothing(late);
    }

    @Test
    void lateCopyOfAChangeOfPriorityThatFoundTheJobRunningLeavesItsRetryAlone() {
        String id = direct.enqueue("job").id();
        List<Delivery> running = feed.claim(1).deliveries();
        HeldRequest late = lateCopyOf(() -> proxied.changePriority(id, 5));
        feed.settle(running, RETRY_LATER);

        assertChangesNothing(late);
    }

    @Test
    void lateCopyOfAPurgeThatFoundNothingLeavesNewJobsAlone() {
        direct.enqueue("loads the script");
        proxied.purge();
        direct.enqueue("claimed meanwhile");
        redis.proxy().refuseNewConnections();
        HeldRequest late = redis.proxy().holdBack(NUMBERED, Aftermath.CUT);
        CompletableFuture<Long> purged =
                CompletableFuture.supplyAsync(proxied::purge, task -> new Thread(task).start());
        late.await();
        feed.claim(1);
        redis.proxy().allowNewConnections();
        assertThat(purged).succeedsWithin(Waits.DEADLINE).isEqualTo(0L);
        direct.enqueue("new");

        assertChangesNothing(late);
    }

    @ParameterizedTest
    @EnumSource
    void lateCopyOfAChangeThatFoundNoDeadLetterLeavesANewOneAlone(Work.Kind kind) {
        Work work = Work.direct(kind, redis);
        List<String> id = List.of(work.add("job"));
        // A client of its own for each, since a caller's later call would shut out its earlier one.
        Work retrier = Work.proxied(kind, redis);
        Work purger = Work.proxied(kind, redis);
        HeldRequest retry = lateCopyOf(() -> retrier.source().deadLetters().retry(id) > 0);
        HeldRequest purge = lateCopyOf(() -> purger.source().deadLetters().purge(id) > 0);
        DirectFeed owner = new DirectFeed(work.source());
        owner.settle(owner.claim(1).deliveries(), DIE);

        assertChangesNothing(retry);
        assertChangesNothing(purge);
    }

    private <T> T withLostReply(Supplier<T> call) {
        DroppedReply lost = redis.proxy().dropReply(NUMBERED, Aftermath.CUT);
        T result = call.get();
        assertThat(lost.happened()).isTrue();
        return result;
    }

    /** Makes a change that finds nothing to do, and returns a copy of its request that has yet to arrive. */
    private HeldRequest lateCopyOf(Supplier<Boolean> change) {
        assertThat(change.get()).as("the call that loads the script").isFalse();
        HeldRequest late = redis.proxy().holdBack(NUMBERED, Aftermath.CUT);
        assertThat(change.get()).isFalse();
        return late;
    }

    private void assertChangesNothing(HeldRequest late) {
        long writes = redis.writeCount();
        assertThat(late.deliver()).doesNotContain("NOSCRIPT");
        assertThat(redis.writeCount()).as("the writes").isEqualTo(writes);
    }
}
