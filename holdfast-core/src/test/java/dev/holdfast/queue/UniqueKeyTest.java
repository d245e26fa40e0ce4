package dev.holdfast.queue;

import static dev.holdfast.Enqueued.Outcome.ADDED;
import static dev.holdfast.Enqueued.Outcome.KEPT;
import static dev.holdfast.Enqueued.Outcome.REPLACED;
import static dev.holdfast.support.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfast.Claim;
import dev.holdfast.Enqueued;
import dev.holdfast.JobOptions;
import dev.holdfast.JobQueue;
import dev.holdfast.PermanentFailure;
import dev.holdfast.support.TestRedis;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class UniqueKeyTest {
    private static final JobOptions KEEP = JobOptions.defaults().uniqueKey("user:7");
    private static final JobOptions REPLACE = KEEP.onDuplicate(JobOptions.OnDuplicate.REPLACE);

    @RegisterExtension
    final TestRedis redis = new TestRedis();

    private JobQueue<String> queue;

    @BeforeEach
    void openQueue() {
        queue = redis.holdfast().queue("jobs", String.class);
    }

    @Test
    void aSecondEnqueueGetsTheUnfinishedJobsId() {
        Enqueued first = queue.enqueue("first", KEEP);
        Enqueued whileWaiting = queue.enqueue("second", KEEP);
        Claim<String> running = take();
        Enqueued whileRunning = queue.enqueue("third", KEEP);

        assertThat(first.outcome()).isEqualTo(ADDED);
        assertThat(List.of(whileWaiting, whileRunning)).containsOnly(new Enqueued(first.id(), KEPT));
        assertThat(running.job().payload()).isEqualTo("first");
        assertThat(queue.stats().enqueued()).isEqualTo(1);
    }

    @Test
    void duplicatesWithinOneBulkCallAreToldApart() {
        List<Enqueued> results = queue.enqueueAll(
                List.of("a", "b", "a", "c"), key -> JobOptions.defaults().uniqueKey(key));

        assertThat(results).extracting(Enqueued::outcome).containsExactly(ADDED, ADDED, KEPT, ADDED);
        assertThat(results.get(2).id()).isEqualTo(results.get(0).id());
    }

    @Test
    void replaceUpdatesPayloadPriorityAndDueTime() {
        Enqueued first = queue.enqueue("old", KEEP.delay(Duration.ofHours(1)));
        queue.enqueue("other");

        assertThat(queue.enqueue("new", REPLACE.priority(-1))).isEqualTo(new Enqueued(first.id(), REPLACED));
        Claim<String> claim = take();
        assertThat(claim.job().payload()).isEqualTo("new");
        assertThat(claim.job().priority()).isEqualTo(-1);

        claim.release();
        queue.enqueue("later", REPLACE.delay(Duration.ofHours(1)));
        assertThat(queue.stats().delayed()).isEqualTo(1);
        assertThat(take().job().payload()).isEqualTo("other");
    }

    @Test
    void aReplaceThatMeetsARunningJobRunsOnceMoreAfterIt() {
        queue.enqueue("v1", REPLACE);
        Claim<String> running = take();

        Enqueued second = queue.enqueue("v2", REPLACE);
        Enqueued third = queue.enqueue("v3", REPLACE);
        assertThat(second.outcome()).isEqualTo(ADDED);
        assertThat(third).isEqualTo(new Enqueued(second.id(), REPLACED));
        assertThat(queue.stats().blocked()).isEqualTo(1);
        assertThat(queue.claim(1, Duration.ZERO)).isEmpty();
        assertThat(queue.audit().problems()).isEmpty();

        running.complete();
        Claim<String> after = take();
        assertThat(after.job().payload()).isEqualTo("v3");
        assertThat(after.job().idempotencyKey()).isNotEqualTo(running.job().idempotencyKey());
        after.complete();
        assertThat(queue.stats().isDrained()).isTrue();
    }

    @Test
    void aSuccessorAlsoRunsAfterADeath() {
        queue.enqueue("v1", REPLACE);
        Claim<String> running = take();
        queue.enqueue("v2", REPLACE);

        running.fail(new PermanentFailure("no"));
        queue.deadLetters().purgeAll();

        assertThat(take().job().payload()).isEqualTo("v2");
        assertThat(queue.enqueue("v3", KEEP).outcome()).isEqualTo(KEPT);
    }

    @Test
    void theKeyIsFreeOnceItsJobCompletesOrDies() {
        queue.enqueue("completes", KEEP);
        take().complete();
        assertThat(queue.enqueue("dies", KEEP).outcome()).isEqualTo(ADDED);
        take().fail(new PermanentFailure("no"));
        Enqueued holder = queue.enqueue("holder", KEEP);
        assertThat(holder.outcome()).isEqualTo(ADDED);

        queue.deadLetters().purgeAll();
        assertThat(queue.enqueue("again", KEEP)).isEqualTo(new Enqueued(holder.id(), KEPT));
    }

    @Test
    void aRetriedDeadJobTakesItsKeyBack() {
        Enqueued job = queue.enqueue("dies", KEEP);
        take().fail(new PermanentFailure("no"));

        queue.deadLetters().retryAll();

        assertThat(queue.enqueue("again", KEEP)).isEqualTo(new Enqueued(job.id(), KEPT));
    }

    @Test
    void aHeldKeyStaysTakenAfterCompletion() {
        Enqueued job = queue.enqueue("once", KEEP.holdUniqueFor(Duration.ofHours(1)));
        take().complete();

        assertThat(queue.enqueue("again", REPLACE)).isEqualTo(new Enqueued(job.id(), KEPT));
    }

    @Test
    void aHeldKeyLapsesAndLeavesNothingBehind() {
        queue.enqueue("once", KEEP.holdUniqueFor(Duration.ofMillis(100)));
        redis.holdfast().worker().handle(queue, job -> {}).start();

        eventually()
                .until(() -> queue.stats().completed() == 1
                        && redis.commands().exists("holdfast:{jobs}:unique", "holdfast:{jobs}:held") == 0);
        assertThat(queue.enqueue("again", KEEP).outcome()).isEqualTo(ADDED);
    }

    @Test
    void replaceWithoutAKeyIsRefused() {
        assertThatThrownBy(() -> queue.enqueue("x", JobOptions.defaults().onDuplicate(JobOptions.OnDuplicate.REPLACE)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("uniqueKey");
    }

    private Claim<String> take() {
        return queue.claim(1, Duration.ZERO).get(0);
    }
}
