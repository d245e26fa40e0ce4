package dev.holdfast.queue.plainkeys;

import static dev.holdfast.support.Waits.eventually;
import static dev.holdfast.support.Waits.next;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfast.Claim;
import dev.holdfast.ClaimOptions;
import dev.holdfast.Holdfast;
import dev.holdfast.HoldfastException;
import dev.holdfast.Job;
import dev.holdfast.JobQueue;
import dev.holdfast.PermanentFailure;
import dev.holdfast.PlainKeys;
import dev.holdfast.QueueOptions;
import dev.holdfast.RetryAfter;
import dev.holdfast.RetryPolicy;
import dev.holdfast.support.TestRedis;
import dev.holdfast.support.Waits;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.sync.RedisCommands;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PlainKeysTest {
    private static final PlainKeys.SortedSets RANKINGS =
            PlainKeys.sortedSets("rank:{east}", "rank:{central}", "rank:{west}");
    private static final PlainKeys.PlainList WITH_PROCESSING =
            PlainKeys.list("tasks").processingList("processing");

    @RegisterExtension
    final TestRedis redis = new TestRedis();

    private RedisCommands<String, String> commands;

    @BeforeEach
    void connect() {
        commands = redis.commands();
    }

    @Test
    void aListIsServedFromEitherEnd() {
        commands.lpush("tasks", "a", "b", "c", "d");

        assertThat(take(from(PlainKeys.list("tasks")), 2)).containsExactly("a", "b");
        assertThat(take(from(PlainKeys.list("tasks").popFrom(PlainKeys.End.LEFT)), 2))
                .containsExactly("d", "c");
    }

    @Test
    void itemsMayBeEqualEmptyOrAnyBytes() {
        commands.eval(
                "redis.call('LPUSH', KEYS[1], 'same', 'same', '', '\\0\\255\\n')", ScriptOutputType.STATUS, "tasks");
        JobQueue<byte[]> queue = redis.holdfast()
                .queue("jobs", byte[].class, QueueOptions.defaults().from(WITH_PROCESSING));
        assertThat(queue.stats().upstream()).isEqualTo(4);
        assertThat(queue.stats().enqueued()).isZero();

        List<Claim<byte[]>> claims = queue.claim(10, Duration.ZERO);

        assertThat(claims)
                .extracting(claim -> new String(claim.job().payload(), ISO_8859_1))
                .containsExactly("same", "same", "", "\0\u00ff\n");
        assertThat(claims).extracting(claim -> claim.job().source()).containsOnly("tasks");
        assertThat(claims).allMatch(Claim::complete);
        assertThat(commands.llen("processing")).isZero();
        assertThat(queue.stats().enqueued()).isEqualTo(4);
    }

    @Test
    void anItemIsInTheProcessingListExactlyWhileItRuns() {
        commands.lpush("tasks", "same", "same", "other");
        JobQueue<String> queue = from(WITH_PROCESSING);
        List<Claim<String>> claims =
                queue.claim(3, Duration.ZERO, ClaimOptions.defaults().retry(RetryPolicy.fixed(Duration.ZERO)));
        assertThat(commands.lrange("processing", 0, -1)).containsExactly("other", "same", "same");

        claims.get(0).complete();
        claims.get(2).fail(new IOException());
        assertThat(commands.lrange("processing", 0, -1)).containsExactly("same");

        Claim<String> retry = queue.claim(1, Duration.ZERO).get(0);
        assertThat(commands.lrange("processing", 0, -1)).containsExactly("other", "same");

        retry.fail(new PermanentFailure("no"));
        claims.get(1).release();
        assertThat(commands.exists("processing", "tasks")).isZero();
    }

    @Test
    void anIdleWorkerBlocksOnTheList() throws InterruptedException {
        BlockingQueue<String> ran = new LinkedBlockingQueue<>();
        redis.holdfast()
                .worker()
                .handle(from(PlainKeys.list("tasks")), job -> ran.add(job.payload()))
                .start();
        eventually().until(() -> commands.info("clients").contains("blocked_clients:1"));

        commands.lpush("tasks", "pushed");

        assertThat(next(ran)).isEqualTo("pushed");
    }

    @Test
    void itemsLeftByAnOldConsumerAreAdoptedOnlyOnRequestAndAfterTheStatedTime() {
        List<String> left =
                IntStream.range(0, 350).mapToObj(i -> "left " + (i % 300)).toList();
        commands.lpush("processing", left.toArray(String[]::new));
        assertThat(from(WITH_PROCESSING).claim(1, Duration.ofMillis(200))).isEmpty();

        Instant asked = Instant.now();
        JobQueue<String> queue = from(WITH_PROCESSING.adoptAfter(Duration.ofMillis(500)));
        Queue<Job<String>> ran = new ConcurrentLinkedQueue<>();
        redis.holdfast().worker().handle(queue, ran::add).start();
        eventually().until(() -> queue.stats().completed() == 350);

        assertThat(ran).extracting(Job::payload).containsExactlyInAnyOrderElementsOf(left);
        assertThat(ran).allMatch(job -> job.enqueuedAt().isAfter(asked.plusMillis(499)));
        assertThat(commands.llen("processing")).isZero();
    }

    @Test
    void itemsYetToBeAdoptedAreUpstreamAndFollowAChangedTime() {
        commands.lpush("processing", "left");
        JobQueue<String> queue = from(WITH_PROCESSING.adoptAfter(Duration.ofHours(1)));
        assertThat(queue.claim(1, Duration.ZERO)).isEmpty();
        assertThat(queue.stats().upstream()).isEqualTo(1);

        from(WITH_PROCESSING.adoptAfter(Duration.ofMillis(10)));

        assertThat(queue.claim(1, Waits.DEADLINE)).hasSize(1);
        assertThat(queue.stats().upstream()).isZero();
    }

    @Test
    void aLeftItemIsAdoptedEvenWhileAnEqualOneRuns() {
        commands.lpush("processing", "tick");
        commands.lpush("tasks", "tick");
        JobQueue<String> queue = from(WITH_PROCESSING.adoptAfter(Duration.ofMillis(100)));
        ClaimOptions patient = ClaimOptions.defaults().lease(Duration.ofMinutes(5));
        Claim<String> running = queue.claim(1, Duration.ZERO, patient).get(0);

        Claim<String> adopted = queue.claim(5, Waits.DEADLINE, patient).get(0);

        assertThat(adopted.job().id()).isNotEqualTo(running.job().id());
        assertThat(queue.claim(5, Duration.ofSeconds(2))).isEmpty();
        assertThat(commands.lrange("processing", 0, -1)).containsExactly("tick", "tick");
    }

    @Test
    void bestTakesTheBestScoreAcrossKeysAndFirstKeepsTheirOrder() {
        addRankings();
        List<Claim<String>> best = from(RANKINGS.highestFirst()).claim(3, Duration.ZERO);
        addRankings();
        List<String> first = take(from(RANKINGS.highestFirst().pick(PlainKeys.Pick.FIRST)), 3);
        addRankings();
        List<String> lowest = take(from(RANKINGS), 3);

        assertThat(best)
                .extracting(claim -> claim.job().source())
                .containsExactly("rank:{central}", "rank:{east}", "rank:{west}");
        assertThat(best).extracting(claim -> claim.job().score().orElseThrow()).containsExactly(96.0, 91.0, 88.0);
        assertThat(first).containsExactly("task-east-17", "task-central-08", "task-west-22");
        assertThat(lowest).containsExactly("task-west-22", "task-east-17", "task-central-08");
    }

    @Test
    void rotateGivesEachKeyATurnAcrossClaims() {
        commands.zadd("rank:{east}", 1.0, "e1", 2.0, "e2", 3.0, "e3");
        commands.zadd("rank:{west}", 9.0, "w1", 10.0, "w2");
        JobQueue<String> queue = from(RANKINGS.pick(PlainKeys.Pick.ROTATE));

        assertThat(IntStream.range(0, 5).mapToObj(i -> take(queue, 1).get(0)))
                .containsExactly("e1", "w1", "e2", "w2", "e3");
    }

    @Test
    void scoresAreExact() {
        List<Double> scores =
                List.of(Double.NEGATIVE_INFINITY, -1e-300, 0.1 + 0.2, 9007199254740991.0, Double.POSITIVE_INFINITY);
        scores.forEach(score -> commands.zadd("rank:{east}", score, "at " + score));

        assertThat(from(RANKINGS).claim(5, Duration.ZERO))
                .extracting(claim -> claim.job().score().orElseThrow())
                .isEqualTo(scores);
    }

    @Test
    void aFailedMemberNeverReturnsToTheRankingAndAnAddedOneIsANewJob() {
        commands.zadd("rank:{east}", 91, "task");
        JobQueue<String> queue = from(RANKINGS);
        Claim<String> first = queue.claim(
                        1, Duration.ZERO, ClaimOptions.defaults().retry(RetryPolicy.fixed(Duration.ofHours(1))))
                .get(0);
        commands.zadd("rank:{east}", 50, "task");
        Claim<String> second = queue.claim(1, Duration.ZERO).get(0);

        first.fail(new IOException("later"));

        assertThat(second.job().id()).isNotEqualTo(first.job().id());
        assertThat(commands.exists("rank:{east}")).isZero();
        assertThat(queue.stats().delayed()).isEqualTo(1);
        assertThat(commands.hget("holdfast:{jobs}:causes", first.job().id())).startsWith("java.io.IOException: later");
    }

    @Test
    void withDueAtAMemberIsTakenOnlyOnceItIsDue() {
        Instant soon = Instant.now().plusMillis(400);
        commands.zadd(
                "timers",
                5.0,
                "past",
                soon.toEpochMilli() / 1000.0,
                "soon",
                4e9,
                "far",
                Double.POSITIVE_INFINITY,
                "never");
        JobQueue<String> queue = from(PlainKeys.sortedSets("timers").dueAt(TimeUnit.SECONDS));

        assertThat(take(queue, 1)).containsExactly("past");
        Job<String> due = queue.claim(5, Waits.DEADLINE).get(0).job();

        assertThat(due.payload()).isEqualTo("soon");
        assertThat(due.enqueuedAt()).isAfter(soon.minusMillis(2));
        assertThat(take(queue, 5)).isEmpty();
        assertThat(queue.stats().upstream()).isEqualTo(2);
    }

    @Test
    void aRunningWorkerFollowsAddedAndDroppedKeysAndStillDrainsTheirRetries() throws InterruptedException {
        commands.zadd("old", 1, "flaky");
        JobQueue<String> queue = from(PlainKeys.sortedSets("old"));
        queue.claim(1, Duration.ZERO).get(0).fail(new RetryAfter(Duration.ofMillis(500)));
        BlockingQueue<String> ran = new LinkedBlockingQueue<>();
        redis.holdfast()
                .worker()
                .handle(queue, job -> ran.add(job.source() + " " + job.payload()))
                .start();

        redis.connect(builder -> builder)
                .queue("jobs", String.class, QueueOptions.defaults().from(PlainKeys.sortedSets("new")));
        commands.zadd("old", 1, "dropped");
        commands.zadd("new", 1, "added");

        assertThat(List.of(next(ran), next(ran))).containsExactlyInAnyOrder("old flaky", "new added");
        assertThat(commands.zcard("old")).isEqualTo(1);
    }

    @Test
    void aKeyOfTheWrongTypeIsNamedAndTheOthersAreServed() {
        commands.set("rank:{east}", "oops");
        commands.zadd("rank:{west}", 1, "served");

        assertThat(take(from(RANKINGS), 5)).containsExactly("served");
        redis.expectAuditProblem("'rank:{east}' has the wrong type: it is a string, not a zset");
    }

    @Test
    void aWorkerThatCanUseNoneOfItsKeysDoesNotStart() {
        JobQueue<String> queue = from(WITH_PROCESSING);
        commands.set("processing", "oops");

        assertThatThrownBy(
                        () -> redis.holdfast().worker().handle(queue, job -> {}).start())
                .isInstanceOf(HoldfastException.class)
                .hasMessageContaining("'processing' has the wrong type");
        commands.del("processing");
    }

    @Test
    void aWorkerOnEmptySortedSetsBacksOffToTwoRequestsASecond() {
        Holdfast counted = redis.connect(builder -> builder.url(redis.proxy().url()));
        counted.worker()
                .handle(
                        counted.queue(
                                "jobs", String.class, QueueOptions.defaults().from(RANKINGS)),
                        job -> {})
                .start();
        long start = System.nanoTime();
        long before = redis.proxy().requestCount();

        eventually().until(() -> redis.proxy().requestCount() >= before + 22);

        // The first 17 cover subscribing, loading scripts and backing off.
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(2_500));
    }

    private void addRankings() {
        commands.zadd("rank:{east}", 91, "task-east-17");
        commands.zadd("rank:{central}", 96, "task-central-08");
        commands.zadd("rank:{west}", 88, "task-west-22");
    }

    private JobQueue<String> from(PlainKeys keys) {
        return redis.holdfast()
                .queue("jobs", String.class, QueueOptions.defaults().from(keys));
    }

    private static List<String> take(JobQueue<String> queue, int count) {
        List<Claim<String>> claims = queue.claim(count, Duration.ZERO);
        claims.forEach(Claim::complete);
        return claims.stream().map(claim -> claim.job().payload()).toList();
    }
}
