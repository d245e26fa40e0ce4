package dev.holdfast.redis;

import static dev.holdfast.redis.Jobs.awaitDrained;
import static dev.holdfast.redis.Jobs.numbered;
import static dev.holdfast.redis.Jobs.partitioned;
import static dev.holdfast.redis.Jobs.takeAll;
import static dev.holdfast.support.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfast.Holdfast;
import dev.holdfast.HoldfastException;
import dev.holdfast.Job;
import dev.holdfast.JobQueue;
import dev.holdfast.server.LocalCluster;
import dev.holdfast.server.LocalSentinel;
import dev.holdfast.server.LocalServer;
import dev.holdfast.server.ServerSettings;
import dev.holdfast.support.Partitions;
import dev.holdfast.support.Waits;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class FailoverTest {
    private final Queue<String> ran = new ConcurrentLinkedQueue<>();

    @Test
    void workGoesOnWhenSentinelsReplaceAKilledPrimary() {
        try (LocalSentinel sentinel = LocalSentinel.start(1)) {
            workThrough(sentinel.url(), sentinel::awaitHealthy, () -> {
                // The first in the URL, so that the client has to ask another.
                sentinel.sentinels().get(0).kill();
                sentinel.primary().kill();
            });
        }
    }

    @Test
    void workGoesOnWhenAReplicaReplacesAKilledClusterPrimary() {
        try (LocalCluster cluster = LocalCluster.start(3, 1, ServerSettings.of())) {
            workThrough(
                    cluster.url(),
                    cluster::awaitHealthy,
                    () -> cluster.primaries().get(0).kill());
        }
    }

    @Test
    void aClientFollowsAFailoverThatLeavesTheFormerPrimaryRunning() {
        try (LocalSentinel sentinel = LocalSentinel.start(1);
                Holdfast holdfast = connect(sentinel.url().replace("#", "/2#"))) {
            JobQueue<String> queue = holdfast.queue("work", String.class);
            queue.enqueue("before");
            sentinel.awaitHealthy();

            LocalServer promoted = sentinel.failover();
            queue.enqueue("after");

            assertThat(promoted.call("INFO", "keyspace").get(0))
                    .contains("db2:")
                    .doesNotContain("db0:");
            assertThat(takeAll(queue, 5)).extracting(Job::payload).containsExactly("before", "after");
            assertThat(queue.audit().problems()).isEmpty();
        }
    }

    @Test
    void aCallThatIsAnsweredReadOnlyFindsTheNewPrimary() {
        try (LocalSentinel sentinel = LocalSentinel.start(1);
                Holdfast holdfast = connect(sentinel.url())) {
            JobQueue<String> queue = holdfast.queue("work", String.class);
            queue.enqueue("before");
            sentinel.awaitHealthy();
            LocalServer former = sentinel.primary();
            LocalServer replica = sentinel.replicas().get(0);

            // Unlike a sentinel's, this demotion leaves the connections open.
            former.call("REPLICAOF", "127.0.0.1", Integer.toString(replica.port()));
            queue.enqueue("after");

            assertThat(former.call("INFO", "errorstats").get(0)).contains("errorstat_READONLY");
            assertThat(Partitions.jobsOn(replica)).isEqualTo(2);
            assertThat(queue.audit().problems()).isEmpty();
        }
    }

    @Test
    void aPrimaryThatTheSentinelsDoNotKnowIsNamedInTheError() {
        try (LocalSentinel sentinel = LocalSentinel.start(0)) {
            assertThatThrownBy(() -> Holdfast.connect(sentinel.url() + "-slip"))
                    .isInstanceOf(HoldfastException.class)
                    .hasMessageContaining("main-slip");
        }
    }

    /** Strikes while some jobs run and others wait, all of them replicated, and enqueues more during the outage. */
    private void workThrough(String url, Runnable awaitReplicas, Runnable fault) {
        try (Holdfast holdfast = connect(url)) {
            JobQueue<String> queue = partitioned(holdfast, 3);
            queue.enqueueAll(numbered("before", 60));
            CountDownLatch struck = new CountDownLatch(1);
            holdfast.worker()
                    .concurrency(12)
                    .lease(Waits.DEADLINE)
                    .shutdownGrace(Duration.ZERO)
                    .handle(queue, job -> {
                        ran.add(job.payload());
                        struck.await();
                    })
                    .start();
            eventually().until(() -> ran.size() == 12);
            awaitReplicas.run();

            fault.run();
            struck.countDown();
            queue.enqueueAll(numbered("during", 30));

            awaitDrained(queue, 90);
            assertThat(ran).hasSize(90).containsAll(numbered("before", 60)).containsAll(numbered("during", 30));
            assertThat(queue.audit().problems()).isEmpty();
        }
    }

    private static Holdfast connect(String url) {
        return Holdfast.builder().url(url).timeout(Waits.DEADLINE).build();
    }
}
