package dev.holdfast.queue.schedule;

import static dev.holdfast.support.Waits.eventually;
import static dev.holdfast.support.Waits.next;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.Holdfast;
import dev.holdfast.Job;
import dev.holdfast.JobQueue;
import dev.holdfast.Schedule;
import dev.holdfast.internal.consumer.Feed;
import dev.holdfast.support.DirectFeed;
import dev.holdfast.support.TestRedis;
import dev.holdfast.testsupport.Aftermath;
import dev.holdfast.testsupport.DroppedReply;
import dev.holdfast.testsupport.FaultProxy;
import dev.holdfast.testsupport.HeldRequest;
import dev.holdfast.testsupport.Request;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Schedules in real time, fired by the queue's consumers. */
class ScheduledWorkTest {
    /** With every missed tick made up, a machine that stalls changes no count. */
    private static final Schedule OFTEN = Schedule.every(Duration.ofMillis(100)).missed(Schedule.Missed.ALL);

    @RegisterExtension
    final TestRedis redis = new TestRedis();

    @Test
    void fiveWorkersMakeExactlyOneJobATickThoughOneDies() {
        Map<String, Instant> ticksById = new ConcurrentHashMap<>();
        Consumer<String> startWorker = url -> {
            Holdfast client = redis.connect(builder -> builder.url(url));
            client.worker()
                    .lease(Duration.ofSeconds(1))
                    .handle(queue(client), job -> ticksById.put(job.id(), job.scheduledFor()))
                    .start();
        };
        IntConsumer awaitMoreTicks = more -> {
            int before = ticksById.size();
            eventually().until(() -> ticksById.size() >= before + more);
        };
        FaultProxy doomed = redis.proxy();
        HeldRequest late = doomed.holdBack(ScheduledWorkTest::isFiring, Aftermath.CUT);
        startWorker.accept(doomed.url());
        JobQueue<String> queue = queue(redis.holdfast());
        Schedule everySecond = Schedule.cron("* * * * * *").missed(Schedule.Missed.ALL);
        Instant first = queue.schedules().put("beat", everySecond, "x").nextRun();
        late.await();
        Collections.nCopies(4, redis.url()).forEach(startWorker);
        awaitMoreTicks.accept(4);

        // To Redis, a worker that is cut off is a dead one. A call of its own for the first tick arrives only now.
        doomed.refuseNewConnections();
        doomed.cut();
        late.deliver();
        awaitMoreTicks.accept(3);
        queue.schedules().remove("beat");
        eventually().until(() -> queue.stats().isDrained());

        long jobs = queue.stats().enqueued();
        assertThat(ticksById.values())
                .containsExactlyInAnyOrderElementsOf(
                        everySecond.ticksAfter(first.minusMillis(1)).limit(jobs).toList());
        doomed.heal();
    }

    @Test
    void lostRepliesNeitherRepeatATickNorChangeAnAnswer() {
        JobQueue<String> queue =
                queue(redis.connect(builder -> builder.url(redis.proxy().url())));
        queue.schedules().put("a", OFTEN, "x");
        Instant first = queue.schedules().list().get(0).nextRun();
        // Redis must have the script, or the reply that is lost would only say that it has not.
        eventually().until(() -> queue.schedules().fireDue() > 0);

        DroppedReply dropped = redis.proxy().dropReply(ScheduledWorkTest::isFiring, Aftermath.CUT);
        eventually().until(() -> queue.schedules().fireDue() >= 0 && dropped.happened());
        queue.schedules().remove("other");
        redis.proxy().dropReply(request -> request.contains("\"name\":\"a\""), Aftermath.CUT);
        assertThat(queue.schedules().remove("a")).isTrue();

        List<Instant> ticks = queue.claim(1_000, Duration.ZERO).stream()
                .map(claim -> claim.job().scheduledFor())
                .toList();
        assertThat(ticks)
                .hasSizeGreaterThan(1)
                .isEqualTo(OFTEN.ticksAfter(first.minusMillis(100))
                        .limit(ticks.size())
                        .toList());
    }

    @Test
    void scheduleThatIsPutWakesThoseWhoSleepAndTellsThemItsTime() {
        JobQueue<String> queue = queue(redis.holdfast());
        DirectFeed feed = new DirectFeed(queue);
        AtomicInteger wakes = new AtomicInteger();
        try (Feed.Watch watch = feed.watch(wakes::incrementAndGet)) {
            assertThat(feed.claim(1).nextJobIn()).isEmpty();
            eventually().until(() -> wakes.get() > 0);
            int before = wakes.get();

            queue.schedules().put("a", Schedule.every(Duration.ofHours(1)), "x");

            eventually().until(() -> wakes.get() > before);
            assertThat(feed.claim(1).nextJobIn().orElseThrow()).isBetween(Duration.ofMinutes(55), Duration.ofHours(1));
        }
    }

    @Test
    void workerMakesNoCallAboutSchedulesUntilOneIsDueAndNeverRunsItEarly() throws InterruptedException {
        Holdfast proxied = redis.connect(builder -> builder.url(redis.proxy().url()));
        JobQueue<String> queue = queue(redis.holdfast());
        queue.schedules().put("later", Schedule.every(Duration.ofDays(1)), "x");
        LongSupplier calls = redis.proxy().countRequests(request -> request.contains(":templates"));
        LongSupplier claims = redis.proxy().countRequests(request -> request.contains("\"want\":"));
        BlockingQueue<Instant> starts = new LinkedBlockingQueue<>();
        proxied.worker()
                .handle(queue(proxied), job -> starts.add(redis.serverTime()))
                .start();
        eventually().until(() -> claims.getAsLong() >= 5);
        assertThat(calls.getAsLong()).isZero();

        Instant tick = queue.schedules().put("soon", OFTEN, "x").nextRun();

        assertThat(next(starts)).isAfterOrEqualTo(tick);
        assertThat(calls.getAsLong()).isPositive();
    }

    @Test
    void workerWithNoFreeSlotStillMakesTheJobs() {
        JobQueue<String> queue = queue(redis.holdfast());
        CountDownLatch release = new CountDownLatch(1);
        queue.enqueue("long");
        redis.holdfast()
                .worker()
                .concurrency(1)
                .handle(queue, job -> release.await())
                .start();
        eventually().until(() -> queue.stats().active() == 1);

        queue.schedules().put("a", OFTEN, "x");

        eventually().until(() -> queue.stats().ready() >= 5);
        release.countDown();
    }

    @Test
    void callerOfClaimGetsTicksWithNoWorker() {
        JobQueue<String> queue = queue(redis.holdfast());
        Instant tick = queue.schedules().put("a", OFTEN, "x").nextRun();

        Job<String> job = queue.claim(1, Duration.ofMinutes(1)).get(0).job();

        assertThat(job.scheduledFor()).isEqualTo(tick);
    }

    private static JobQueue<String> queue(Holdfast holdfast) {
        return holdfast.queue("jobs", String.class);
    }

    private static boolean isFiring(Request request) {
        return request.isScript() && request.contains("\"ticks\":");
    }
}
