package dev.holdfast.queue;

import static dev.holdfast.support.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfast.HoldfastException;
import dev.holdfast.JobQueue;
import dev.holdfast.internal.util.Callbacks;
import dev.holdfast.support.TestRedis;
import dev.holdfast.support.Waits;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SlowCallbacksTest {
    private static final int JOBS = 250;
    private static final byte[] LARGE = new byte[256 * 1024];

    @RegisterExtension
    final TestRedis redis = new TestRedis();

    @Test
    void producerWaitsForCallbacksThatHaveFallenBehindAndTheyCanStillEnqueue() throws InterruptedException {
        JobQueue<byte[]> queue =
                redis.connect(builder -> builder.timeout(Waits.DEADLINE)).queue("jobs", byte[].class);
        Semaphore proceed = new Semaphore(0);
        redis.closeLater(() -> proceed.release(JOBS));
        Queue<CompletableFuture<?>> callbacks = new ConcurrentLinkedQueue<>();
        Thread producer = new Thread(() -> {
            Thread self = Thread.currentThread();
            for (int i = 0; i < JOBS; i++) {
                callbacks.add(queue.enqueueAsync(LARGE).thenCompose(added -> {
                    if (!Thread.currentThread().equals(self)) {
                        proceed.acquireUninterruptibly();
                    }
                    queue.enqueue(new byte[1]);
                    return queue.enqueueAsync(new byte[1]);
                }));
            }
        });

        producer.start();

        eventually().until(() -> !producer.isAlive() || waitsForCallbacks(producer));
        // What waits to be sent, and what waits for its callbacks, comes to about 160 of these.
        assertThat(callbacks).hasSizeLessThan(JOBS);
        proceed.release(JOBS);
        producer.join();
        assertThat(callbacks).allSatisfy(callback -> assertThat(callback).succeedsWithin(Waits.DEADLINE));
        assertThat(queue.stats().enqueued()).isEqualTo(3 * JOBS);
    }

    @Test
    void producerThatKeepsTheCallbacksFromRunningIsRefusedAndNotDeadlocked() {
        Callbacks callbacks = new Callbacks();
        Semaphore heldByProducer = new Semaphore(0);
        redis.closeLater(() -> heldByProducer.release(100));
        for (int i = 0; i < 100; i++) {
            callbacks.complete(LARGE.length, heldByProducer::acquireUninterruptibly);
        }

        assertThatThrownBy(() -> callbacks.awaitRoom(Duration.ofMillis(100)))
                .isInstanceOf(HoldfastException.class)
                .hasMessageContaining("was not added");
    }

    private static boolean waitsForCallbacks(Thread thread) {
        return thread.getState() == Thread.State.TIMED_WAITING
                && Stream.of(thread.getStackTrace())
                        .anyMatch(frame -> frame.getMethodName().equals("awaitRoom"));
    }
}
