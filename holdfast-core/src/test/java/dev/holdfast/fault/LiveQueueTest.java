package dev.holdfast.fault;

import static dev.holdfast.support.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.Enqueued;
import dev.holdfast.Job;
import dev.holdfast.JobOptions;
import dev.holdfast.JobQueue;
import dev.holdfast.PermanentFailure;
import dev.holdfast.QueueStats;
import dev.holdfast.RetryPolicy;
import dev.holdfast.support.DirectFeed;
import dev.holdfast.support.TestRedis;
import dev.holdfast.support.Waits;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LiveQueueTest {
    private static final int LOOKS = 40;

    @RegisterExtension
    final TestRedis redis = new TestRedis();

    @Test
    void statsBalanceAndTheAuditIsCleanAtEveryLookAtABusyQueue() {
        JobQueue<Integer> queue = redis.holdfast().queue("jobs", Integer.class);
        for (int i = 0; i < 2; i++) {
            redis.holdfast()
                    .worker()
                    .retry(RetryPolicy.fixed(Duration.ofMillis(5)))
                    .handle(queue, LiveQueueTest::handle)
                    .start();
        }
        AtomicBoolean looking = new AtomicBoolean(true);
        CompletableFuture<Void> traffic =
                CompletableFuture.runAsync(() -> stir(queue, looking), task -> new Thread(task).start());

        try {
            // Only a look during which jobs completed proves anything.
            long completed = 0;
            for (int looks = 0; looks < LOOKS && !traffic.isDone(); ) {
                assertThat(queue.audit().problems()).isEmpty();
                QueueStats stats = queue.stats();
                assertThat(stats.ready()
                                + stats.delayed()
                                + stats.blocked()
                                + stats.active()
                                + stats.dead()
                                + stats.completed()
                                + stats.removed())
                        .as("the states of %s", stats)
                        .isEqualTo(stats.enqueued());
                looks += stats.completed() > completed ? 1 : 0;
                completed = stats.completed();
            }
        } finally {
            looking.set(false);
        }

        assertThat(traffic).succeedsWithin(Waits.DEADLINE);
        eventually().until(() -> queue.stats().isDrained());
    }

    private static void stir(JobQueue<Integer> queue, AtomicBoolean going) {
        Random random = new Random(1);
        DirectFeed careless = new DirectFeed(queue);
        while (going.get()) {
            List<Enqueued> added =
                    queue.enqueueAll(random.ints(20, 0, 100).boxed().toList(), job -> options(job, random));
            queue.changePriority(added.get(added.size() - 1).id(), random.nextInt(3));
            careless.exchange(List.of(), 2, false, Duration.ofMillis(1));
            careless.rescue();
            assertThat(
                            random.nextBoolean()
                                    ? queue.deadLetters().purgeAll()
                                    : queue.deadLetters().retryAll())
                    .isNotNegative();
        }
    }

    private static JobOptions options(int job, Random random) {
        JobOptions plain = JobOptions.defaults();
        return switch (job % 5) {
            case 0 -> plain.priority(random.nextInt(-2, 3));
            case 1 -> plain.delay(Duration.ofMillis(random.nextInt(20)));
            case 2 ->
                plain.uniqueKey("key " + job)
                        .onDuplicate(JobOptions.OnDuplicate.REPLACE)
                        .holdUniqueFor(Duration.ofMillis(5));
            default -> plain;
        };
    }

    private static void handle(Job<Integer> job) {
        if (job.payload() == 0) {
            throw new PermanentFailure("Never.");
        } else if (job.payload() < 20 && job.attempt() == 1) {
            throw new IllegalStateException("Not this time.");
        }
    }
}
