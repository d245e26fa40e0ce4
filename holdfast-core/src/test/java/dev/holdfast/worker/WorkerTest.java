package dev.holdfast.worker;

import static dev.holdfast.support.Waits.eventually;
import static dev.holdfast.support.Waits.next;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfast.Handler;
import dev.holdfast.HandlerOptions;
import dev.holdfast.Holdfast;
import dev.holdfast.Job;
import dev.holdfast.JobOptions;
import dev.holdfast.JobQueue;
import dev.holdfast.RetryPolicy;
import dev.holdfast.Worker;
import dev.holdfast.hook.Listener;
import dev.holdfast.support.TestRedis;
import dev.holdfast.support.Waits;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WorkerTest {
    private static final RetryPolicy AT_ONCE = RetryPolicy.fixed(Duration.ZERO);

    @RegisterExtension
    final TestRedis redis = new TestRedis();

    private final BlockingQueue<Job<String>> runs = new LinkedBlockingQueue<>();

    @Test
    void aBacklogInOneQueueStarvesNoOther() {
        Worker.Builder builder = redis.holdfast().worker().concurrency(1);
        for (String name : List.of("a", "b", "c")) {
            queue(name).enqueueAll(Collections.nCopies(name.equals("a") ? 500 : 20, name));
            builder.handle(queue(name), runs::add);
        }

        builder.start();
        eventually().until(() -> runs.size() == 540);

        assertThat(runs.stream().skip(90).map(Job::payload)).containsOnly("a");
    }

    @Test
    void concurrencyIsBoundedForTheWorkerAndForAHandler() {
        CountDownLatch finish = new CountDownLatch(1);
        Handler<String> blocking = job -> finish.await();
        queue("narrow").enqueueAll(Collections.nCopies(20, "x"));
        queue("wide").enqueueAll(Collections.nCopies(20, "x"));

        redis.holdfast()
                .worker()
                .concurrency(9)
                .handle(queue("narrow"), HandlerOptions.defaults().concurrency(2), blocking)
                .handle(queue("wide"), blocking)
                .start();

        eventually()
                .during(Duration.ofMillis(300))
                .until(() -> queue("narrow").stats().active() == 2
                        && queue("wide").stats().active() == 7);
        finish.countDown();
    }

    @Test
    void aJobsSettingBeatsItsHandlersWhichBeatsItsWorkers() {
        queue("own").enqueue("job", JobOptions.defaults().maxAttempts(1).timeout(Duration.ofMillis(10)));
        queue("own").enqueue("handler");
        queue("inherits").enqueue("worker");
        Handler<String> hanging = job -> new CountDownLatch(1).await();
        HandlerOptions options =
                HandlerOptions.defaults().retry(AT_ONCE.maxAttempts(2)).timeout(Duration.ofMillis(20));

        redis.holdfast()
                .worker()
                .retry(AT_ONCE.maxAttempts(3))
                .timeout(Duration.ofMillis(30))
                .handle(queue("own"), options, hanging)
                .handle(queue("inherits"), hanging)
                .start();
        eventually()
                .until(() ->
                        queue("own").stats().dead() + queue("inherits").stats().dead() == 3);

        assertThat(Stream.of("own", "inherits").flatMap(name -> queue(name).deadLetters().stream()))
                .extracting(dead -> new String(dead.payload(), UTF_8) + " " + dead.attempts() + " "
                        + dead.error().lines().findFirst().orElseThrow().replaceAll(".* after ", ""))
                .containsExactlyInAnyOrder("job 1 10ms.", "handler 2 20ms.", "worker 3 30ms.");
    }

    @Test
    void listenersHearEachOutcome() {
        Queue<String> heard = new ConcurrentLinkedQueue<>();
        Holdfast holdfast = redis.connect(builder -> builder.listener(new Listener() {
            @Override
            public void started(Job<?> job) {
                heard.add("started " + job.payload());
            }

            @Override
            public void completed(Job<?> job) {
                heard.add("completed " + job.payload());
            }

            @Override
            public void retrying(Job<?> job, Throwable cause, Duration delay) {
                heard.add("retrying " + cause.getMessage());
            }

            @Override
            public void died(Job<?> job, Throwable cause) {
                heard.add("died " + cause.getMessage());
            }
        }));
        JobQueue<String> queue = holdfast.queue("jobs", String.class);
        queue.enqueueAll(List.of("good", "bad"));

        holdfast.worker()
                .retry(AT_ONCE.maxAttempts(2))
                .handle(queue, job -> {
                    if (job.payload().equals("bad")) {
                        throw new IOException("attempt " + job.attempt());
                    }
                })
                .start();

        eventually()
                .untilAsserted(() -> assertThat(heard)
                        .containsExactlyInAnyOrder(
                                "started good",
                                "completed good",
                                "started bad",
                                "retrying attempt 1",
                                "started bad",
                                "died attempt 2"));
    }

    @Test
    void closingLetsRunningJobsFinishAndClaimsNoMore() throws InterruptedException {
        queue("jobs").enqueueAll(List.of("running", "waiting"));
        CompletableFuture<Worker> self = new CompletableFuture<>();
        Worker worker = redis.holdfast()
                .worker()
                .concurrency(1)
                .handle(queue("jobs"), job -> self.join().close())
                .start();
        assertThat(worker.await(Duration.ofMillis(1))).isFalse();

        self.complete(worker);

        assertThat(worker.await(Waits.DEADLINE)).isTrue();
        assertThat(queue("jobs").stats().counts())
                .containsEntry("completed", 1L)
                .containsEntry("ready", 1L);
    }

    @Test
    void aHandlerMayCloseItsWholeClient() throws InterruptedException {
        queue("jobs").enqueueAll(List.of("stop", "waiting"));
        Holdfast closing = redis.connect(builder -> builder);

        Worker worker = closing.worker()
                .concurrency(1)
                .handle(closing.queue("jobs", String.class), job -> closing.close())
                .start();

        assertThat(worker.await(Waits.DEADLINE)).isTrue();
        assertThat(queue("jobs").stats().counts())
                .containsEntry("completed", 1L)
                .containsEntry("ready", 1L);
    }

    @Test
    void aHandlerThatLeavesItsThreadInterruptedDoesNotDisturbTheNext() throws InterruptedException {
        queue("jobs").enqueueAll(List.of("a", "b"));
        BlockingQueue<Boolean> interrupted = new LinkedBlockingQueue<>();

        redis.holdfast()
                .worker()
                .concurrency(1)
                .handle(queue("jobs"), job -> {
                    interrupted.add(Thread.currentThread().isInterrupted());
                    Thread.currentThread().interrupt();
                })
                .start();

        assertThat(List.of(next(interrupted), next(interrupted))).containsOnly(false);
    }

    @Test
    void mistakesInSettingUpAreNamed() {
        Worker.Builder builder = redis.holdfast().worker();
        JobQueue<String> foreign = redis.connect(other -> other).queue("jobs", String.class);

        assertThatThrownBy(builder::start).hasMessageContaining("needs a handler");
        assertThatThrownBy(() -> builder.concurrency(0)).hasMessageContaining("concurrency");
        assertThatThrownBy(() -> builder.lease(Duration.ofMillis(5)))
                .hasMessage("lease must be at least 100ms, but is 5ms.");
        assertThatThrownBy(() -> builder.handle(foreign, runs::add)).hasMessageContaining("another Holdfast");
        assertThatThrownBy(() -> builder.handle(queue("jobs"), runs::add).handle(queue("jobs"), runs::add))
                .hasMessageContaining("already has a handler");
    }

    private JobQueue<String> queue(String name) {
        return redis.holdfast().queue(name, String.class);
    }
}
