package dev.holdfast.redis;

import static dev.holdfast.redis.Jobs.awaitDrained;
import static dev.holdfast.redis.Jobs.numbered;
import static dev.holdfast.redis.Jobs.partitioned;
import static dev.holdfast.support.Waits.eventually;
import static dev.holdfast.support.Waits.next;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.Enqueued;
import dev.holdfast.Job;
import dev.holdfast.JobQueue;
import dev.holdfast.PlainKeys;
import dev.holdfast.QueueOptions;
import dev.holdfast.QueueStats;
import dev.holdfast.Topic;
import dev.holdfast.server.LocalCluster;
import dev.holdfast.server.LocalServer;
import dev.holdfast.support.OnCluster;
import dev.holdfast.support.Partitions;
import dev.holdfast.support.TestRedis;
import dev.holdfast.support.Waits;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@OnCluster
class ReshardingTest {
    @RegisterExtension
    final TestRedis redis = new TestRedis();

    private final Queue<Job<String>> runs = new ConcurrentLinkedQueue<>();

    @Test
    void twelvePartitionsPutAThirdOnEachPrimaryAndDrainWhileTheirSlotsMove() {
        JobQueue<String> queue = partitioned(redis.holdfast(), 12);
        List<String> payloads = numbered("job", 12_000);
        queue.enqueueAll(payloads);
        List<Integer> slots = Partitions.slotsInUse(redis.cluster());
        assertThat(redis.cluster().nodes()).extracting(Partitions::jobsOn).containsExactly(4_000L, 4_000L, 4_000L);
        assertThat(slots).hasSize(12).doesNotHaveDuplicates();

        // The jobs are let through a share at a time, so that the drain cannot end before the last move.
        Semaphore allowance = new Semaphore(0);
        redis.holdfast()
                .worker()
                .concurrency(32)
                .handle(queue, job -> {
                    allowance.acquire();
                    runs.add(job);
                })
                .start();
        for (int slot : slots) {
            allowance.release(900);
            moveToTheNextNode(slot);
            eventually().until(() -> allowance.availablePermits() < 450);
        }
        allowance.release(payloads.size());
        awaitDrained(queue, 12_000);

        assertThat(runs.stream().map(Job::payload).sorted()).containsExactlyElementsOf(payloads);
        assertThat(queue.stats()).returns(0L, QueueStats::retried).returns(0L, QueueStats::rescued);
    }

    @Test
    void everyEnqueueSucceedsOnceWhileSlotsMove() {
        JobQueue<String> queue = partitioned(redis.connect(builder -> builder.timeout(Waits.DEADLINE)), 3);
        List<Enqueued> added = new ArrayList<>(queue.enqueueAll(numbered("first", 3_000)));
        List<Integer> slots = Partitions.slotsInUse(redis.cluster());

        CompletableFuture<Void> moves = CompletableFuture.runAsync(() -> slots.forEach(this::moveToTheNextNode));
        while (!moves.isDone()) {
            added.addAll(queue.enqueueAll(numbered("more", 3)));
        }
        moves.join();

        assertThat(added).extracting(Enqueued::id).doesNotHaveDuplicates();
        assertThat(queue.stats().ready()).isEqualTo(added.size());
    }

    @Test
    void idleWorkersFollowAListAndAStreamToTheirNewNodes() throws InterruptedException {
        JobQueue<String> queue = redis.holdfast()
                .queue("work", String.class, QueueOptions.defaults().from(PlainKeys.list("tasks")));
        Topic<String> topic = redis.holdfast().topic("orders", String.class);
        BlockingQueue<String> ran = new LinkedBlockingQueue<>();
        redis.holdfast()
                .worker()
                .handle(queue, job -> ran.add(job.payload()))
                .handle(topic.group("shipping"), job -> ran.add(job.payload()))
                .start();

        for (String payload : numbered("job", 3)) {
            redis.routedCommands().lpush("tasks", payload);
            assertThat(next(ran)).isEqualTo(payload);
            topic.publish(payload);
            assertThat(next(ran)).isEqualTo(payload);
            moveToTheNextNode(redis.cluster().slotOf("tasks"));
            moveToTheNextNode(redis.cluster().slotOf("orders"));
        }

        awaitDrained(queue, 3);
        assertThat(ran).isEmpty();
    }

    private void moveToTheNextNode(int slot) {
        LocalCluster cluster = redis.cluster();
        List<LocalServer> nodes = cluster.nodes();
        cluster.moveSlot(slot, nodes.get((nodes.indexOf(cluster.ownerOf(slot)) + 1) % nodes.size()));
    }
}
