package dev.holdfast.queue;

import static dev.holdfast.support.Waits.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.Claim;
import dev.holdfast.ClaimOptions;
import dev.holdfast.Enqueued;
import dev.holdfast.Handler;
import dev.holdfast.Job;
import dev.holdfast.JobOptions;
import dev.holdfast.JobQueue;
import dev.holdfast.PermanentFailure;
import dev.holdfast.QueueOptions;
import dev.holdfast.RetryPolicy;
import dev.holdfast.Worker;
import dev.holdfast.admin.JobInfo;
import dev.holdfast.admin.JobState;
import dev.holdfast.internal.consumer.Delivery;
import dev.holdfast.internal.consumer.Verdict;
import dev.holdfast.support.DirectFeed;
import dev.holdfast.support.TestRedis;
import dev.holdfast.support.Waits;
import io.lettuce.core.ScoredValue;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PriorityTest {
    private static final Duration NOW = Duration.ZERO;
    private static final Duration LONG = Waits.DEADLINE;

    @RegisterExtension
    final TestRedis redis = new TestRedis();

    private JobQueue<String> queue;

    @BeforeEach
    void openQueue() {
        queue = redis.holdfast().queue("jobs", String.class);
    }

    @Test
    void lowerPriorityRunsFirstAndTiesRunInOrderOfArrival() {
        queue.enqueue("plain 1");
        queue.enqueue("late", at(3));
        queue.enqueue("keyed", JobOptions.defaults().uniqueKey("k"));
        queue.enqueue("plain 2");
        queue.enqueue("urgent 1", at(-1));
        queue.enqueue("urgent 2", at(-1));
        queue.enqueue("first", at(Integer.MIN_VALUE));
        queue.enqueue("last", at(Integer.MAX_VALUE));

        assertThat(takeAll())
                .containsExactly("first", "urgent 1", "urgent 2", "plain 1", "keyed", "plain 2", "late", "last");
    }

    @Test
    void highestFirstReversesPrioritiesButNotTies() {
        queue.configure(QueueOptions.defaults().highestFirst());
        queue.enqueue("low", at(Integer.MIN_VALUE));
        queue.enqueue("plain");
        queue.enqueueAll(List.of("high 1", "high 2"), at(9));

        assertThat(takeAll()).containsExactly("high 1", "high 2", "plain", "low");
    }

    @Test
    void hundredThousandJobsOverTenPrioritiesRunInExactOrder() {
        JobQueue<Integer> numbers = redis.holdfast().queue("numbers", Integer.class);
        int[] priorities = new Random(7).ints(100_000, -5, 5).toArray();
        List<Integer> jobs = IntStream.range(0, priorities.length).boxed().toList();
        numbers.enqueueAll(jobs, job -> at(priorities[job]));

        // A worker with one slot starts, and claims of every size take the rest.
        List<Integer> ran = Collections.synchronizedList(new ArrayList<>());
        try (Worker worker = redis.holdfast()
                .worker()
                .concurrency(1)
                .handle(numbers, job -> ran.add(job.payload()))
                .start()) {
            eventually().until(() -> ran.size() >= 1_000);
        }
        DirectFeed feed = new DirectFeed(numbers);
        Random sizes = new Random(7);
        while (!numbers.stats().isDrained()) {
            List<Delivery> claimed = feed.claim(sizes.nextInt(1, 1_001)).deliveries();
            claimed.forEach(job -> ran.add(Integer.valueOf(new String(job.payload(), UTF_8))));
            feed.settle(claimed, Verdict.COMPLETE);
        }

        assertThat(ran)
                .isEqualTo(jobs.stream()
                        .sorted(Comparator.comparingInt(job -> priorities[job]))
                        .toList());
    }

    @Test
    void prioritySurvivesDelayRetryAndRescue() {
        queue.enqueue("urgent", at(-7).delay(Duration.ofMillis(20)));
        queue.enqueueAll(List.of("plain 1", "plain 2"));
        ClaimOptions brief = ClaimOptions.defaults().retry(RetryPolicy.fixed(NOW));
        eventually().until(() -> queue.stats().ready() == 3);

        Claim<String> afterDelay = queue.claim(1, NOW, brief).get(0);
        afterDelay.fail(new IOException("once"));
        Claim<String> afterRetry =
                queue.claim(1, NOW, brief.lease(Duration.ofMillis(100))).get(0);
        queue.claim(1, NOW).get(0).release();
        eventually().until(() -> {
            queue.claim(1, NOW).forEach(Claim::release);
            return queue.stats().rescued() == 1;
        });
        Claim<String> afterRescue = queue.claim(1, NOW).get(0);

        assertThat(List.of(afterDelay, afterRetry, afterRescue)).allSatisfy(claim -> {
            assertThat(claim.job().payload()).isEqualTo("urgent");
            assertThat(claim.job().priority()).isEqualTo(-7);
        });
    }

    @Test
    void priorityHoldsAmongManyJobsThatFallDueTogether() {
        JobOptions together = JobOptions.defaults().runAt(Instant.now().plusSeconds(1));
        queue.enqueueAll(Collections.nCopies(2_000, "routine"), together.priority(10));
        queue.enqueue("urgent", together.priority(-10));
        eventually().until(() -> queue.stats().ready() == 2_001);

        assertThat(queue.claim(500, NOW).get(0).job().payload()).isEqualTo("urgent");
    }

    @Test
    void aRetryGoesBehindTheJobsOfItsPriorityThatAreWaiting() {
        queue.enqueueAll(List.of("retried", "waiting"));
        queue.claim(1, NOW, ClaimOptions.defaults().retry(RetryPolicy.fixed(NOW)))
                .get(0)
                .fail(new IOException());
        queue.enqueue("later");

        assertThat(takeAll()).containsExactly("waiting", "retried", "later");
    }

    @Test
    void agingLetsAJobPassEverythingAddedMoreThanItsHeadStartLater() throws InterruptedException {
        queue.configure(QueueOptions.defaults().aging(Duration.ofMillis(100)));
        queue.enqueueAll(Collections.nCopies(50, "flood"));
        queue.enqueue("patient", at(20));
        BlockingQueue<Job<String>> patient = new LinkedBlockingQueue<>();
        AtomicReference<Instant> newestBefore = new AtomicReference<>();

        // Each job adds another, so the flood never ends and the queue is never empty.
        Handler<String> flood = job -> {
            if (job.priority() == 20) {
                patient.add(job);
            } else if (patient.isEmpty()) {
                newestBefore.set(job.enqueuedAt());
                queue.enqueue("flood");
            }
        };
        try (Worker worker =
                redis.holdfast().worker().concurrency(1).handle(queue, flood).start()) {
            eventually().until(() -> !patient.isEmpty());
        }

        assertThat(Duration.between(Waits.next(patient).enqueuedAt(), newestBefore.get()))
                .isLessThanOrEqualTo(Duration.ofSeconds(2))
                .isPositive();
    }

    @Test
    void oldestReadyAgeCoversAJobWithANoteWhileAgingComesAndGoes() {
        JobQueue<String> queue = redis.holdfast().queue("aged", String.class);
        queue.enqueue("old", JobOptions.defaults().orderKey("k"));
        eventually().until(() -> queue.stats().oldestReadyAge().toMillis() >= 200);

        for (Runnable change : List.<Runnable>of(
                () -> queue.configure(QueueOptions.defaults().aging(Duration.ofHours(1))),
                () -> queue.unset(QueueOptions.Name.AGING))) {
            change.run();
            queue.enqueue("urgent", JobOptions.defaults().priority(-1));
            queue.claim(1, Duration.ofSeconds(5)).get(0).complete();

            assertThat(queue.stats().oldestReadyAge()).isGreaterThanOrEqualTo(Duration.ofMillis(200));
            assertThat(queue.audit().problems()).isEmpty();
        }
    }

    @Test
    void oldestReadyAgeCoversEveryPriority() {
        queue.enqueue("starved", at(100));
        eventually().until(() -> queue.stats().oldestReadyAge().toMillis() >= 200);
        queue.enqueue("plain");
        queue.enqueue("urgent", at(-1));

        assertThat(queue.stats().oldestReadyAge()).isGreaterThanOrEqualTo(Duration.ofMillis(200));
        takeAll();
        assertThat(queue.stats().oldestReadyAge()).isZero();
    }

    @Test
    void oldestReadyAgeFollowsTheOldestJobThroughEveryChange() {
        Random random = new Random(10);
        for (int step = 0; step < 150; step++) {
            List<JobInfo> ready = queue.jobs(JobState.READY, 1_000).jobs();
            switch (ready.isEmpty() ? 0 : random.nextInt(5)) {
                case 0, 1 -> queue.enqueueAll(List.of("a", "b", "c"), job -> at(1 + random.nextInt(4)));
                case 2 -> queue.claim(1 + random.nextInt(6), Duration.ZERO).forEach(Claim::complete);
                case 3 -> queue.cancel(ready.get(random.nextInt(ready.size())).id());
                default ->
                    queue.changePriority(ready.get(random.nextInt(ready.size())).id(), 1 + random.nextInt(6));
            }

            Map<String, Long> oldestByRank = queue.jobs(JobState.READY, 1_000).jobs().stream()
                    .collect(toMap(
                            job -> Integer.toString(job.options().priority()),
                            job -> job.dueAt().toEpochMilli(),
                            Math::min));
            assertThat(redis.commands().zrangeWithScores("holdfast:{" + queue.name() + "}:ages", 0, -1).stream()
                            .collect(toMap(ScoredValue::getValue, age -> (long) age.getScore())))
                    .isEqualTo(oldestByRank);
        }
    }

    @Test
    void waitingJobsCanChangeTheirPriority() {
        List<Enqueued> plain = queue.enqueueAll(List.of("a", "b", "c", "d"));
        Enqueued ranked = queue.enqueue("e", at(5));
        Enqueued delayed = queue.enqueue("f", JobOptions.defaults().delay(Duration.ofHours(1)));

        assertThat(queue.changePriority(plain.get(2).id(), -1)).isTrue();
        assertThat(queue.changePriority(plain.get(0).id(), 1)).isTrue();
        assertThat(queue.changePriority(ranked.id(), -2)).isTrue();
        assertThat(queue.changePriority(delayed.id(), -9)).isTrue();

        assertThat(queue.stats().ready()).isEqualTo(5);
        assertThat(queue.audit().problems()).isEmpty();
        assertThat(takeAll()).containsExactly("e", "c", "b", "d", "a");
        assertThat(queue.stats().delayed()).isEqualTo(1);
    }

    @Test
    void aLongRunOfMovedJobsDoesNotLetLowerPrioritiesPass() {
        List<Enqueued> moved = queue.enqueueAll(Collections.nCopies(250, "moved"));
        queue.enqueue("plain");
        moved.forEach(job -> queue.changePriority(job.id(), 1));

        assertThat(queue.claim(2, NOW))
                .extracting(claim -> claim.job().payload())
                .containsExactly("plain", "moved");
    }

    @Test
    void onlyWaitingJobsCanChangeTheirPriority() {
        List<Enqueued> jobs = queue.enqueueAll(List.of("done", "dead", "running", "waiting"));
        List<Claim<String>> claims = queue.claim(3, LONG);
        claims.get(0).complete();
        claims.get(1).fail(new PermanentFailure("no"));

        assertThat(jobs)
                .extracting(job -> queue.changePriority(job.id(), 4))
                .containsExactly(false, false, false, true);
        assertThat(queue.changePriority("nonsense", 4)).isFalse();
    }

    private List<String> takeAll() {
        List<Claim<String>> claims = queue.claim(100, NOW);
        claims.forEach(Claim::complete);
        return claims.stream().map(claim -> claim.job().payload()).toList();
    }

    private static JobOptions at(int priority) {
        return JobOptions.defaults().priority(priority);
    }
}
