package dev.holdfast.queue;

import static dev.holdfast.support.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfast.Handler;
import dev.holdfast.HandlerOptions;
import dev.holdfast.JobQueue;
import dev.holdfast.QueueOptions;
import dev.holdfast.Worker;
import dev.holdfast.support.TestRedis;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PrecedenceTest {
    @RegisterExtension
    final TestRedis redis = new TestRedis();

    private final Queue<String> runs = new ConcurrentLinkedQueue<>();
    private final Handler<String> note = job -> runs.add(job.payload());

    @Test
    void backlogsShareTheSlotsByWeightFromTheStartAndWhatOneLeavesGoesToTheOther() {
        CountDownLatch heavyGoesOn = new CountDownLatch(1);
        CountDownLatch lightGoesOn = new CountDownLatch(1);
        JobQueue<String> light = filled("light", 50);
        JobQueue<String> heavy = filled("heavy", 500);

        worker(10)
                .handle(light, job -> lightGoesOn.await())
                .handle(heavy, weight(9), job -> heavyGoesOn.await())
                .start();
        eventually().until(() -> light.stats().active() == 1 && heavy.stats().active() == 9);

        heavyGoesOn.countDown();
        eventually().until(() -> light.stats().active() == 10);
        assertThat(heavy.stats().completed()).isEqualTo(500);
        lightGoesOn.countDown();
    }

    @Test
    void longJobsTakeNoSlotFromABacklogOfQuickOnes() {
        CountDownLatch finish = new CountDownLatch(1);
        AtomicInteger longRuns = new AtomicInteger();
        AtomicInteger longRunsHalfWay = new AtomicInteger();

        worker(10)
                .handle(filled("long", 50), job -> {
                    longRuns.incrementAndGet();
                    finish.await();
                })
                .handle(filled("quick", 5_000), weight(9), job -> {
                    note.handle(job);
                    longRunsHalfWay.compareAndSet(0, runs.size() >= 2_500 ? longRuns.get() : 0);
                })
                .start();
        eventually().until(() -> runs.size() == 5_000);

        assertThat(longRunsHalfWay).hasValue(1);
        finish.countDown();
    }

    @Test
    void inStrictOrderASourceWaitsUntilThoseBeforeItAreEmpty() {
        JobQueue<String> first = redis.holdfast()
                .queue("first", String.class, QueueOptions.defaults().partitions(3));
        first.enqueueAll(Collections.nCopies(60, "first"));

        worker(1)
                .strictOrder()
                .handle(first, note)
                .handle(filled("second", 60), note)
                .handle(filled("third", 60), note)
                .start();
        eventually().until(() -> runs.size() == 180);

        assertThat(List.copyOf(runs)).isSorted();
    }

    @Test
    void inStrictOrderANewJobOvertakesALaterBacklog() {
        JobQueue<String> urgent = filled("urgent", 0);
        JobQueue<String> bulk = filled("bulk", 1_000);
        Semaphore permits = new Semaphore(0);
        worker(1)
                .strictOrder()
                .handle(urgent, note)
                .handle(bulk, job -> permits.acquire())
                .start();
        eventually().until(() -> bulk.stats().active() == 1);

        urgent.enqueueAll(Collections.nCopies(50, "urgent"));
        eventually().until(() -> {
            if (runs.isEmpty() && permits.hasQueuedThreads()) {
                permits.release();
            }
            return runs.size() == 50;
        });

        assertThat(bulk.stats().ready()).isGreaterThan(800);
        permits.release(1_000);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void noSourceWaitsForOneThatCannotUseTheSlots(boolean strict) {
        CountDownLatch finish = new CountDownLatch(1);
        JobQueue<String> paused = filled("paused", 20);
        paused.pause();
        JobQueue<String> limited = filled("limited", 20);
        limited.configure(QueueOptions.defaults().rateLimit(1, Duration.ofHours(1)));
        HandlerOptions favoured = strict ? HandlerOptions.defaults() : weight(1_000);

        (strict ? worker(4).strictOrder() : worker(4))
                .handle(paused, favoured, note)
                .handle(limited, favoured, note)
                .handle(filled("narrow", 20), favoured.concurrency(1), job -> finish.await())
                .handle(filled("last", 100), note)
                .start();

        eventually().until(() -> count("last", 0, 200) == 100);
        assertThat(runs).containsOnlyOnce("limited").doesNotContain("paused");
        finish.countDown();
    }

    @Test
    void weightsAndAStrictOrderTogetherAreRefused() {
        Worker.Builder both = worker(1).strictOrder().handle(filled("q", 0), weight(2), note);

        assertThatThrownBy(both::start).hasMessageContaining("both weights and a strict order");
        assertThatThrownBy(() -> weight(0)).hasMessageContaining("weight");
    }

    private long count(String name, int from, int length) {
        return runs.stream().skip(from).limit(length).filter(name::equals).count();
    }

    private Worker.Builder worker(int concurrency) {
        return redis.holdfast().worker().concurrency(concurrency);
    }

    private static HandlerOptions weight(int weight) {
        return HandlerOptions.defaults().weight(weight);
    }

    private JobQueue<String> filled(String name, int jobs) {
        JobQueue<String> queue = redis.holdfast().queue(name, String.class);
        queue.enqueueAll(Collections.nCopies(jobs, name));
        return queue;
    }
}
