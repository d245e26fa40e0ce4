package dev.holdfast.redis;

import static dev.holdfast.redis.Jobs.awaitDrained;
import static dev.holdfast.redis.Jobs.numbered;
import static dev.holdfast.redis.Jobs.partitioned;
import static dev.holdfast.support.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfast.Durability;
import dev.holdfast.Enqueued;
import dev.holdfast.Holdfast;
import dev.holdfast.JobOptions;
import dev.holdfast.JobQueue;
import dev.holdfast.OutcomeUnknownException;
import dev.holdfast.Topic;
import dev.holdfast.server.LocalCluster;
import dev.holdfast.server.LocalServer;
import dev.holdfast.server.ServerSettings;
import dev.holdfast.support.Partitions;
import dev.holdfast.support.TestRedis;
import dev.holdfast.support.Waits;
import dev.holdfast.testsupport.Aftermath;
import dev.holdfast.testsupport.DroppedReply;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DurabilityTest {
    private static final Duration SOON = Duration.ofSeconds(4);

    @RegisterExtension
    final TestRedis redis = new TestRedis("--repl-diskless-sync-delay", "0");

    @Test
    void anEnqueueAndAPublishReturnOnlyOnceTheReplicaHasThem() {
        LocalServer replica = addReplica();
        Holdfast holdfast = connect(Durability.replicas(1), Waits.DEADLINE);
        JobQueue<String> queue = holdfast.queue("work", String.class);
        Topic<String> topic = holdfast.topic("orders", String.class);

        for (Runnable add : List.<Runnable>of(() -> queue.enqueue("job"), () -> topic.publish("entry"))) {
            LongSupplier waits = countWaits();
            replica.freeze();
            CompletableFuture<Void> call = CompletableFuture.runAsync(add);
            eventually().until(() -> waits.getAsLong() >= 2);
            assertThat(call).as("after a wait in vain").isNotDone();

            replica.thaw();
            assertThat(call).succeedsWithin(Waits.DEADLINE);
        }

        assertThat(Partitions.jobsOn(replica)).isOne();
        assertThat(replica.call("XLEN", "orders")).containsExactly("1");
    }

    @Test
    void jobsThatAreSentTogetherShareAWait() {
        LocalServer replica = addReplica();
        JobQueue<String> queue = connect(Durability.replicas(1), Waits.DEADLINE).queue("work", String.class);
        LongSupplier waits = countWaits();

        queue.enqueueAll(numbered("bulk", 500));
        // While the first of these waits for the replica, the others gather.
        replica.freeze();
        List<CompletableFuture<Enqueued>> singles =
                numbered("single", 500).stream().map(queue::enqueueAsync).toList();
        replica.thaw();
        singles.forEach(CompletableFuture::join);

        assertThat(Partitions.jobsOn(replica)).isEqualTo(1_000);
        assertThat(waits.getAsLong()).isBetween(2L, 20L);
    }

    @Test
    void oneWaitCoversThePendingWritesOfAllQueues() {
        LocalServer replica = addReplica();
        Holdfast holdfast = connect(Durability.replicas(1), Waits.DEADLINE);
        List<JobQueue<String>> queues = numbered("queue", 24).stream()
                .map(name -> holdfast.queue(name, String.class))
                .toList();
        queues.forEach(queue -> queue.enqueue("first"));
        LongSupplier waits = countWaits();

        replica.freeze();
        List<CompletableFuture<Enqueued>> calls =
                queues.stream().map(queue -> queue.enqueueAsync("second")).toList();
        replica.thaw();
        calls.forEach(CompletableFuture::join);

        assertThat(Partitions.jobsOn(replica)).isEqualTo(48);
        assertThat(waits.getAsLong()).isBetween(1L, 8L);
    }

    @Test
    void withTooFewReplicasTheOutcomeIsUnknownAndTheJobIsStoredOnce() {
        addReplica();
        JobQueue<String> queue = connect(Durability.replicas(2), SOON).queue("work", String.class);

        assertThatThrownBy(() -> queue.enqueue("job"))
                .isInstanceOf(OutcomeUnknownException.class)
                .hasMessageContaining("replica");

        assertThat(Partitions.jobsOn(redis.server())).isOne();
    }

    @Test
    void aRepeatIsNotConfirmedByAReplicaThatLacksTheJob() {
        LocalServer replica = addReplica();
        JobQueue<String> queue = connect(Durability.replicas(1), SOON).queue("work", String.class);
        queue.enqueue("replicated");
        replica.freeze();
        DroppedReply lost = redis.proxy().dropReply(request -> request.contains("stranded"), Aftermath.CUT);

        assertThatThrownBy(() -> queue.enqueue("stranded")).isInstanceOf(OutcomeUnknownException.class);

        assertThat(lost.happened()).isTrue();
        assertThat(Partitions.jobsOn(redis.server())).isEqualTo(2);
    }

    @Test
    void aRepeatedPublishIsNotConfirmedByAReplicaThatLacksTheEntry() {
        LocalServer replica = addReplica();
        Topic<String> topic = connect(Durability.replicas(1), SOON).topic("orders", String.class);
        topic.publish("replicated");
        replica.freeze();
        DroppedReply lost = redis.proxy().dropReply(request -> request.contains("stranded"), Aftermath.CUT);

        assertThatThrownBy(() -> topic.publish("stranded")).isInstanceOf(OutcomeUnknownException.class);

        assertThat(lost.happened()).isTrue();
        assertThat(redis.commands().xlen("orders")).isEqualTo(2);
    }

    @Test
    void aKeptDuplicateIsNotConfirmedByAReplicaThatLacksTheOriginal() {
        LocalServer replica = addReplica();
        JobQueue<String> queue = connect(Durability.replicas(1), SOON).queue("work", String.class);
        JobOptions unique = JobOptions.defaults().uniqueKey("key");
        replica.freeze();
        connect(Durability.none(), SOON).queue("work", String.class).enqueue("original", unique);

        assertThatThrownBy(() -> queue.enqueue("duplicate", unique)).isInstanceOf(OutcomeUnknownException.class);
    }

    @Test
    void aLostConfirmationIsAskedForAgain() {
        LocalServer replica = addReplica();
        JobQueue<String> queue = connect(Durability.replicas(1), Waits.DEADLINE).queue("work", String.class);
        DroppedReply lost = redis.proxy().dropReply(request -> request.command().equals("WAIT"), Aftermath.CUT);

        queue.enqueue("job");

        assertThat(lost.happened()).isTrue();
        assertThat(Partitions.jobsOn(replica)).isOne();
    }

    @Test
    void workersDoNotWaitBehindAnUnconfirmedEnqueue() {
        LocalServer replica = addReplica();
        Holdfast holdfast = connect(Durability.replicas(1), Waits.DEADLINE);
        JobQueue<String> queue = holdfast.queue("work", String.class);
        queue.enqueueAll(numbered("job", 300));
        replica.freeze();
        CompletableFuture<Enqueued> unconfirmed = queue.enqueueAsync("last");

        // Behind one wait for each job, this would take minutes.
        holdfast.worker().concurrency(1).handle(queue, job -> {}).start();
        awaitDrained(queue, 301);

        assertThat(unconfirmed).isNotDone();
        replica.thaw();
        assertThat(unconfirmed).succeedsWithin(Waits.DEADLINE);
    }

    @Test
    void onAClusterEachPartitionWaitsForItsOwnReplica() {
        try (LocalCluster cluster = LocalCluster.start(2, 1, ServerSettings.of());
                Holdfast holdfast = Holdfast.builder()
                        .url(cluster.url())
                        .durability(Durability.replicas(1))
                        .timeout(SOON)
                        .build()) {
            JobQueue<String> queue = partitioned(holdfast, 2);
            queue.enqueueAll(numbered("job", 10));

            cluster.replicasOf(cluster.primaries().get(0)).get(0).kill();

            assertThat(Stream.of(queue.enqueueAsync("one"), queue.enqueueAsync("other"))
                            .map(call -> call.handle((added, failure) -> failure == null)
                                    .join()))
                    .as("which were confirmed")
                    .containsExactlyInAnyOrder(true, false);
            assertThat(queue.audit().problems()).isEmpty();
        }
    }

    private LocalServer addReplica() {
        LocalServer replica = redis.closeLater(LocalServer.start(
                "--replicaof", "127.0.0.1", Integer.toString(redis.server().port())));
        redis.commands().set("marker", "");
        eventually().until(() -> redis.commands().waitForReplication(1, 100) == 1);
        return replica;
    }

    private Holdfast connect(Durability durability, Duration timeout) {
        return redis.connect(builder ->
                builder.url(redis.proxy().url()).durability(durability).timeout(timeout));
    }

    private LongSupplier countWaits() {
        return redis.proxy().countRequests(request -> request.command().equals("WAIT"));
    }
}
