package dev.holdfast.queue;

import static dev.holdfast.support.Waits.eventually;
import static dev.holdfast.support.Waits.next;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfast.Batch;
import dev.holdfast.BatchHandler;
import dev.holdfast.Enqueued;
import dev.holdfast.Group;
import dev.holdfast.HandlerOptions;
import dev.holdfast.Job;
import dev.holdfast.JobOptions;
import dev.holdfast.JobQueue;
import dev.holdfast.PermanentFailure;
import dev.holdfast.QueueStats;
import dev.holdfast.RetryAfter;
import dev.holdfast.RetryPolicy;
import dev.holdfast.Topic;
import dev.holdfast.Worker;
import dev.holdfast.admin.DeadLetter;
import dev.holdfast.support.TestRedis;
import io.lettuce.core.Consumer;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class BatchTest {
    private static final Duration HOUR = Duration.ofHours(1);

    @RegisterExtension
    final TestRedis redis = new TestRedis();

    private final BlockingQueue<Batch<Integer>> batches = new LinkedBlockingQueue<>();
    private final CountDownLatch finish = new CountDownLatch(1);
    private final BatchHandler<Integer> waiting = batch -> {
        batches.add(batch);
        finish.await();
    };

    @Test
    void aBatchUsesOneSlotAndNeverWaitsToFill() throws Exception {
        queue().enqueueAll(numbers(0, 250));

        worker().concurrency(2).handleBatches(queue(), 100, waiting).start();

        assertThat(List.of(next(batches).payloads(), next(batches).payloads()))
                .containsExactlyInAnyOrder(numbers(0, 100), numbers(100, 200));
        assertThat(queue().stats().active()).isEqualTo(200);
        finish.countDown();
        assertThat(next(batches).payloads()).isEqualTo(numbers(200, 250));
        eventually().until(() -> queue().stats().completed() == 250);
    }

    @Test
    void eachJobOfABatchHasItsOwnOutcome() throws Exception {
        List<Enqueued> added = queue().enqueueAll(numbers(0, 4));
        redis.holdfast().queue("q", String.class).enqueue("not a number");

        worker().handleBatches(queue(), 10, batch -> {
                    batch.fail(batch.jobs().get(0), new IOException("later"));
                    batch.fail(batch.jobs().get(1), new PermanentFailure("never"));
                    batch.fail(batch.jobs().get(2), new RetryAfter(HOUR));
                    batches.add(batch);
                })
                .start();

        assertThat(next(batches).payloads()).isEqualTo(numbers(0, 4));
        QueueStats stats = eventually().until(queue()::stats, now -> now.active() == 0);
        assertThat(List.of(stats.delayed(), stats.retried(), stats.dead(), stats.completed()))
                .containsExactly(2L, 1L, 2L, 1L);
        assertThat(queue().deadLetters().find(added.get(1).id()).orElseThrow().error())
                .contains("never");
    }

    @Test
    void whatTheHandlerThrowsFailsTheJobsThatHaveNoFailureOfTheirOwn() {
        queue().enqueueAll(numbers(0, 3));

        worker().handleBatches(queue(), 10, batch -> {
                    batch.fail(batch.jobs().get(0), new PermanentFailure("own"));
                    throw new IOException("all");
                })
                .start();

        eventually().until(() -> queue().stats().delayed() == 2);
        assertThat(queue().deadLetters().list(3))
                .singleElement()
                .matches(dead -> dead.error().contains("own"));
    }

    @Test
    void aBatchHasTheShortestTimeoutOfItsJobs() {
        queue().enqueue(1);
        queue().enqueue(2, JobOptions.defaults().timeout(Duration.ofMillis(20)));
        HandlerOptions options = HandlerOptions.defaults()
                .timeout(HOUR)
                .retry(RetryPolicy.defaults().maxAttempts(1));

        worker().handleBatches(queue(), 10, options, waiting).start();

        eventually().until(() -> queue().stats().dead() == 2);
        assertThat(queue().deadLetters().list(2)).map(DeadLetter::error).allMatch(error -> error.contains("20ms"));
    }

    @Test
    void cancellingOneJobLetsTheBatchGoOn() throws Exception {
        List<Enqueued> added = queue().enqueueAll(numbers(0, 2));
        worker().handleBatches(queue(), 10, waiting).start();
        List<Job<Integer>> jobs = next(batches).jobs();

        queue().cancel(added.get(0).id());
        eventually().until(jobs.get(0)::isCancelled);
        finish.countDown();

        eventually().until(() -> queue().stats().active() == 0);
        assertThat(List.of(queue().stats().completed(), queue().stats().removed()))
                .containsExactly(1L, 1L);
    }

    @Test
    void cancellingAllItsJobsInterruptsABatchThoughOneWasLeftOut() throws Exception {
        redis.holdfast().queue(queue().name(), String.class).enqueue("no number");
        List<Enqueued> added = queue().enqueueAll(numbers(0, 2));
        worker().handleBatches(queue(), 10, waiting).start();
        next(batches);

        added.forEach(job -> queue().cancel(job.id()));

        eventually()
                .until(() -> queue().stats().removed() == 2 && queue().stats().dead() == 1);
    }

    @Test
    void losingOneEntryOfABatchLeavesTheOthersToComplete() throws Exception {
        Topic<Integer> topic = redis.holdfast().topic("t", Integer.class);
        Group<Integer> group = topic.group("g");
        topic.publishAll(numbers(0, 3));
        worker().handleBatches(group, 10, waiting).start();
        Job<Integer> taken = next(batches).jobs().get(1);

        redis.commands().xclaim(taken.source(), Consumer.from("g", "other"), 0, taken.id());
        eventually().until(taken::isCancelled);
        finish.countDown();

        eventually().until(() -> group.stats().acknowledged() == 2);
        assertThat(redis.commands().xpending(taken.source(), "g").getConsumerMessageCount())
                .containsOnlyKeys("other");
    }

    @Test
    void aShutdownReleasesAWholeBatch() throws Exception {
        queue().enqueueAll(numbers(0, 5));
        Worker worker = worker().shutdownGrace(Duration.ZERO)
                .handleBatches(queue(), 10, waiting)
                .start();
        next(batches);

        worker.close();

        assertThat(queue().claim(10, Duration.ZERO))
                .hasSize(5)
                .allMatch(claim -> claim.job().attempt() == 1);
    }

    @Test
    void aWrongSizeOrAJobOfAnotherBatchIsRefused() throws Exception {
        assertThatThrownBy(() -> worker().handleBatches(queue(), 1_001, waiting))
                .hasMessage("A batch's size must be from 1 to 1,000, but is 1001.");

        queue().enqueueAll(numbers(0, 2));
        worker().handleBatches(queue(), 1, waiting).start();
        Batch<Integer> one = next(batches);
        Job<Integer> stranger = next(batches).jobs().get(0);
        finish.countDown();

        assertThatThrownBy(() -> one.fail(stranger, new IOException())).hasMessageContaining("not in this batch");
    }

    private Worker.Builder worker() {
        return redis.holdfast().worker().retry(RetryPolicy.fixed(HOUR));
    }

    private JobQueue<Integer> queue() {
        return redis.holdfast().queue("q", Integer.class);
    }

    private static List<Integer> numbers(int from, int to) {
        return IntStream.range(from, to).boxed().toList();
    }
}
