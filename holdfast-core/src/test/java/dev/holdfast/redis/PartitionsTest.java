package dev.holdfast.redis;

import static dev.holdfast.redis.Jobs.awaitDrained;
import static dev.holdfast.redis.Jobs.numbered;
import static dev.holdfast.redis.Jobs.partitioned;
import static dev.holdfast.redis.Jobs.takeAll;
import static dev.holdfast.support.Waits.eventually;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.Claim;
import dev.holdfast.ClaimOptions;
import dev.holdfast.Enqueued;
import dev.holdfast.Job;
import dev.holdfast.JobOptions;
import dev.holdfast.JobQueue;
import dev.holdfast.PermanentFailure;
import dev.holdfast.QueueOptions;
import dev.holdfast.QueueStats;
import dev.holdfast.admin.DeadLetter;
import dev.holdfast.admin.DeadLetters;
import dev.holdfast.server.LocalServer;
import dev.holdfast.support.OnCluster;
import dev.holdfast.support.Partitions;
import dev.holdfast.support.TestRedis;
import dev.holdfast.support.Waits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@OnCluster
class PartitionsTest {
    @RegisterExtension
    final TestRedis redis = new TestRedis();

    private final Queue<Job<String>> runs = new ConcurrentLinkedQueue<>();

    @Test
    void anyOneNodeIsEnoughToFindTheCluster() {
        for (LocalServer node : redis.cluster().nodes()) {
            partitioned(redis.connect(builder -> builder.url(node.url())), 3).enqueueAll(numbered("job", 3));
        }

        assertThat(redis.cluster().nodes()).extracting(Partitions::jobsOn).containsExactly(3L, 3L, 3L);
    }

    @Test
    void singleEnqueuesAreSpreadEvenly() {
        JobQueue<String> queue = partitioned(redis.holdfast(), 6);

        List<Enqueued> added = numbered("job", 60).stream().map(queue::enqueue).toList();

        assertThat(countByPartition(added))
                .hasSize(6)
                .allSatisfy((partition, jobs) -> assertThat(jobs).isEqualTo(10));
    }

    @Test
    void aBulkEnqueueAnswersInTheOrderOfItsItems() {
        JobQueue<String> queue = partitioned(redis.holdfast(), 6);
        List<String> payloads = numbered("job", 100);

        List<String> ids = queue.enqueueAll(payloads).stream().map(Enqueued::id).toList();

        assertThat(takeAll(queue, 30))
                .hasSize(100)
                .allSatisfy(job -> assertThat(job.id()).isEqualTo(ids.get(payloads.indexOf(job.payload()))));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 8})
    void aBacklogInOnePartitionDoesNotStarveTheOthers(int concurrency) {
        partitioned(redis.holdfast(), 1).enqueueAll(numbered("backlog", 1_000));
        JobQueue<String> queue = partitioned(redis.holdfast(), 6);
        queue.enqueueAll(numbered("later", 60));

        redis.holdfast()
                .worker()
                .concurrency(concurrency)
                .handle(queue, runs::add)
                .start();
        awaitDrained(queue, 1_060);

        assertThat(runs.stream().skip(500)).allMatch(job -> Partitions.of(job.id()) == 0);
    }

    @Test
    void claimsServeAllPartitionsInTurn() {
        JobQueue<String> queue = partitioned(redis.holdfast(), 6);
        queue.enqueueAll(numbered("job", 120));

        List<Job<String>> firstHalf = takeAll(queue, 1).subList(0, 60);

        assertThat(firstHalf.stream().collect(groupingBy(job -> Partitions.of(job.id()), counting())))
                .hasSize(6)
                .allSatisfy((partition, jobs) -> assertThat(jobs).isBetween(8L, 12L));
    }

    @Test
    void aWaitingClaimFindsAJobInAnyPartition() {
        JobQueue<String> consumer = partitioned(redis.holdfast(), 6);
        JobQueue<String> producer = partitioned(redis.connect(builder -> builder), 6);

        for (String payload : numbered("job", 6)) {
            producer.enqueue(payload, JobOptions.defaults().delay(Duration.ofMillis(50)));

            assertThat(consumer.claim(5, Waits.DEADLINE))
                    .singleElement()
                    .returns(payload, claim -> claim.job().payload())
                    .matches(Claim::complete);
        }
    }

    @Test
    void connectionsGrowWithTheNodesAndNotWithThePartitions() {
        JobQueue<String> queue = partitioned(redis.holdfast(), 96);
        redis.holdfast().worker().handle(queue, runs::add).start();
        queue.enqueueAll(numbered("job", 960));
        awaitDrained(queue, 960);

        // Each node has 32 partitions. The connection that asks is in the list too.
        eventually()
                .untilAsserted(() -> assertThat(redis.cluster().nodes())
                        .allSatisfy(node -> assertThat(
                                        node.call("CLIENT", "LIST").get(0).lines())
                                .hasSizeBetween(2, 6)));
    }

    @Test
    void statsCoverAllPartitions() {
        JobQueue<String> queue = partitioned(redis.holdfast(), 6);
        queue.enqueueAll(numbered("now", 30));
        queue.enqueueAll(numbered("later", 12), JobOptions.defaults().delay(Duration.ofHours(1)));
        List<Claim<String>> claims = claimExactly(queue, 18);
        claims.subList(0, 7).forEach(Claim::complete);
        claims.subList(7, 12).forEach(claim -> claim.fail(new PermanentFailure("never")));

        QueueStats stats =
                redis.connect(builder -> builder).queue("work", String.class).stats();

        assertThat(stats.counts())
                .containsAllEntriesOf(Map.of(
                        "enqueued", 42L, "ready", 12L, "delayed", 12L, "active", 6L, "completed", 7L, "dead", 5L));
    }

    @Test
    void deadLettersCoverAllPartitions() {
        JobQueue<String> queue = partitioned(redis.holdfast(), 6);
        List<String> ids =
                queue.enqueueAll(numbered("job", 24)).stream().map(Enqueued::id).toList();
        claimExactly(queue, 24).forEach(claim -> claim.fail(new PermanentFailure("never")));
        DeadLetters dead = queue.deadLetters();

        assertThat(dead.count()).isEqualTo(24);
        assertThat(dead.stream().map(DeadLetter::id)).containsExactlyInAnyOrderElementsOf(ids);
        assertThat(dead.stream().map(DeadLetter::lastFailedAt).toList()).isSorted();
        assertThat(ids)
                .allSatisfy(id -> assertThat(dead.find(id).map(DeadLetter::id)).hasValue(id));
        assertThat(dead.find(ids.get(0).substring(0, 13) + "fff")).isEmpty();

        assertThat(dead.retry(ids.subList(0, 8))).isEqualTo(8);
        assertThat(dead.purge(ids.subList(6, 14))).isEqualTo(6);
        assertThat(takeAll(queue, 24)).extracting(Job::id).containsExactlyInAnyOrderElementsOf(ids.subList(0, 8));
        assertThat(dead.purgeAll()).isEqualTo(10);
        assertThat(queue.stats().removed()).isEqualTo(16);
    }

    @Test
    void aPriorityCanBeChangedInAnyPartition() {
        JobQueue<String> queue = partitioned(redis.holdfast(), 6);
        queue.enqueueAll(numbered("early", 12));
        List<Enqueued> late = queue.enqueueAll(numbered("late", 6));

        assertThat(late).allMatch(job -> queue.changePriority(job.id(), -1));
        assertThat(queue.changePriority(late.get(0).id().substring(0, 13) + "fff", -1))
                .isFalse();
        assertThat(queue.changePriority("no id", -1)).isFalse();

        assertThat(prioritiesByPartition(takeAll(queue, 1))).hasSize(6).containsOnly(List.of(-1, 0, 0));
    }

    @Test
    void theAuditFindsDamageInEveryPartition() {
        JobQueue<String> queue = partitioned(redis.holdfast(), 6);
        queue.enqueueAll(numbered("job", 12));

        for (LocalServer node : redis.cluster().nodes()) {
            for (String key : Partitions.recordKeys(node)) {
                node.call("RENAME", key, key + ":hidden");
                assertThat(queue.audit().problems()).as("without %s", key).isNotEmpty();
                node.call("RENAME", key + ":hidden", key);
            }
        }
        assertThat(Partitions.slotsInUse(redis.cluster())).hasSize(6);
    }

    @Test
    void deletingAQueueRemovesAllItsPartitions() {
        JobQueue<String> queue = partitioned(redis.holdfast(), 6);
        queue.enqueueAll(numbered("job", 12));

        queue.delete();

        assertThat(redis.cluster().nodes())
                .flatExtracting(node -> node.call("KEYS", "*"))
                .isEmpty();
    }

    @Test
    void runningWorkersAndProducersFollowARaisedCount() {
        JobQueue<String> queue = partitioned(redis.holdfast(), 2);
        redis.holdfast().worker().handle(queue, runs::add).start();
        queue.enqueueAll(numbered("before", 20));
        awaitDrained(queue, 20);

        JobQueue<String> operator = redis.connect(builder -> builder).queue("work", String.class);
        operator.configure(QueueOptions.defaults().partitions(6));
        assertThat(countByPartition(operator.enqueueAll(numbered("after", 60)))).hasSize(6);
        awaitDrained(operator, 80);

        eventually()
                .until(() ->
                        countByPartition(queue.enqueueAll(numbered("more", 6))).size() == 6);
        awaitDrained(queue, operator.stats().enqueued());
        assertThat(runs).extracting(Job::id).doesNotHaveDuplicates();
    }

    @Test
    void uniqueKeysHoldWhenTheCountIsRaised() {
        JobQueue<String> stale = partitioned(redis.holdfast(), 3);
        List<String> keys = numbered("key", 60);
        List<Enqueued> first =
                stale.enqueueAll(keys, key -> JobOptions.defaults().uniqueKey(key));
        assertThat(countByPartition(first)).hasSize(3);

        JobQueue<String> fresh = partitioned(redis.connect(builder -> builder), 12);

        List<Enqueued> kept = first.stream()
                .map(job -> new Enqueued(job.id(), Enqueued.Outcome.KEPT))
                .toList();
        for (JobQueue<String> queue : List.of(fresh, stale)) {
            assertThat(queue.enqueueAll(keys, key -> JobOptions.defaults().uniqueKey(key)))
                    .isEqualTo(kept);
        }
        assertThat(fresh.stats().enqueued()).isEqualTo(60);
    }

    @Test
    void clientsThatDisagreeOnTheCountAgreeOnWhereTheFirstKeysGo() {
        JobQueue<String> stale = partitioned(redis.holdfast(), 2);
        stale.enqueue("unkeyed");
        JobQueue<String> fresh = partitioned(redis.connect(builder -> builder), 12);
        List<String> keys = numbered("key", 60);

        stale.enqueueAll(keys, key -> JobOptions.defaults().uniqueKey(key));

        assertThat(fresh.enqueueAll(keys, key -> JobOptions.defaults().uniqueKey(key)))
                .extracting(Enqueued::outcome)
                .containsOnly(Enqueued.Outcome.KEPT);
    }

    @Test
    void aLowerCountStrandsNoJob() {
        partitioned(redis.holdfast(), 6).enqueueAll(numbered("before", 30));

        JobQueue<String> queue = partitioned(redis.connect(builder -> builder), 2);

        assertThat(countByPartition(queue.enqueueAll(numbered("after", 10)))).containsOnlyKeys(0, 1);
        assertThat(takeAll(queue, 7)).hasSize(40);
    }

    @Test
    void optionsReachAllPartitionsEvenLaterOnes() {
        JobQueue<String> queue = partitioned(redis.holdfast(), 3);
        JobQueue<String> operator = redis.connect(builder -> builder).queue("work", String.class);
        operator.configure(QueueOptions.defaults().highestFirst());
        operator.configure(QueueOptions.defaults().partitions(6));

        addRisingPriorities(operator);
        assertThat(prioritiesByPartition(takeAll(operator, 1))).hasSize(6).containsOnly(List.of(3, 2, 1));

        queue.unset(QueueOptions.Name.HIGHEST_FIRST);
        addRisingPriorities(operator);
        assertThat(prioritiesByPartition(takeAll(operator, 1))).hasSize(6).containsOnly(List.of(1, 2, 3));
    }

    @Test
    void aChangeOfOrderReachesTheWaitingJobsOfEveryPartition() {
        JobQueue<String> queue = partitioned(redis.holdfast(), 6);
        addRisingPriorities(queue);

        queue.configure(QueueOptions.defaults().highestFirst());

        assertThat(prioritiesByPartition(takeAll(queue, 1))).hasSize(6).containsOnly(List.of(3, 2, 1));
    }

    private static void addRisingPriorities(JobQueue<String> queue) {
        for (int priority = 1; priority <= 3; priority++) {
            queue.enqueueAll(numbered("job", 6), JobOptions.defaults().priority(priority));
        }
    }

    private static List<Claim<String>> claimExactly(JobQueue<String> queue, int count) {
        List<Claim<String>> claims = new ArrayList<>();
        while (claims.size() < count) {
            List<Claim<String>> more = queue.claim(
                    count - claims.size(),
                    Duration.ZERO,
                    ClaimOptions.defaults().lease(Waits.DEADLINE));
            assertThat(more).isNotEmpty();
            claims.addAll(more);
        }
        return claims;
    }

    private static Map<Integer, Long> countByPartition(List<Enqueued> jobs) {
        return jobs.stream().collect(groupingBy(job -> Partitions.of(job.id()), counting()));
    }

    private static List<List<Integer>> prioritiesByPartition(List<Job<String>> jobs) {
        return jobs.stream().collect(groupingBy(job -> Partitions.of(job.id()))).values().stream()
                .map(partition -> partition.stream().map(Job::priority).toList())
                .toList();
    }
}
