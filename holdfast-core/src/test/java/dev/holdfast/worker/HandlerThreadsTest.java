package dev.holdfast.worker;

import static dev.holdfast.support.Waits.eventually;
import static dev.holdfast.support.Waits.next;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.JobQueue;
import dev.holdfast.RetryPolicy;
import dev.holdfast.Worker;
import dev.holdfast.admin.Health;
import dev.holdfast.support.Logs;
import dev.holdfast.support.TestRedis;
import java.time.Duration;
import java.util.Collections;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class HandlerThreadsTest {
    private static final InheritableThreadLocal<String> USER = new InheritableThreadLocal<>();

    @RegisterExtension
    final TestRedis redis = new TestRedis();

    @RegisterExtension
    final Logs logs = new Logs();

    private record Context(String user, ClassLoader loader, boolean interrupted) {}

    @Test
    void jobGetsTheStartersClassLoaderAndNothingElseOfTheStarterOrOfTheLastJob() throws InterruptedException {
        JobQueue<String> queue = redis.holdfast().queue("jobs", String.class);
        BlockingQueue<Context> seen = new LinkedBlockingQueue<>();
        ClassLoader application = new ClassLoader(getClass().getClassLoader()) {};
        Thread starter = new Thread(() -> {
            USER.set("the starter");
            redis.holdfast()
                    .worker()
                    .concurrency(1)
                    .handle(queue, job -> {
                        Thread thread = Thread.currentThread();
                        seen.add(new Context(USER.get(), thread.getContextClassLoader(), thread.isInterrupted()));
                        thread.setContextClassLoader(null);
                        thread.interrupt();
                    })
                    .start();
        });
        starter.setContextClassLoader(application);
        starter.start();
        starter.join();

        queue.enqueueAll(Collections.nCopies(20, "job"));

        for (int i = 0; i < 20; i++) {
            assertThat(next(seen)).isEqualTo(new Context(null, application, false));
        }
    }

    @Test
    void threadsThatIgnoreInterruptionAreBoundedAndMakeTheWorkerStuckUntilTheyReturn() {
        JobQueue<String> queue = redis.holdfast().queue("ignoring", String.class);
        Semaphore unstick = new Semaphore(0);
        AtomicInteger started = new AtomicInteger();
        redis.closeLater(() -> unstick.release(100));
        queue.enqueueAll(Collections.nCopies(100, "job"));
        Worker worker = redis.holdfast()
                .worker()
                .concurrency(16)
                .timeout(Duration.ofMillis(500))
                .retry(RetryPolicy.defaults().maxAttempts(1))
                .handle(queue, job -> {
                    started.incrementAndGet();
                    unstick.acquireUninterruptibly();
                })
                .start();

        eventually().until(() -> logs.containing("'ignoring'", "is stuck").size() == 32);
        redis.awaitServerTime(Duration.ofSeconds(1));
        assertThat(started).hasValue(32);
        assertThat(worker.health().status()).isEqualTo(Health.Status.STUCK);
        assertThat(worker.health().detail()).contains("ignore interruption", "16");

        unstick.release(100);
        eventually().until(() -> started.get() == 100 && worker.health().isUp());
    }
}
