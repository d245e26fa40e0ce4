package dev.holdfast.fault;

import static dev.holdfast.support.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.Holdfast;
import dev.holdfast.JobOptions;
import dev.holdfast.JobQueue;
import dev.holdfast.internal.consumer.Feed;
import dev.holdfast.support.DirectFeed;
import dev.holdfast.support.Logs;
import dev.holdfast.support.TestRedis;
import io.lettuce.core.AclSetuserArgs;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class IdleWorkerTest {
    @RegisterExtension
    final TestRedis redis = new TestRedis();

    @RegisterExtension
    final Logs logs = new Logs();

    @ParameterizedTest
    @EnumSource
    void idleWorkerSendsAtMostTwoRequestsASecond(Work.Kind kind) {
        Work.proxied(kind, redis).worker().start();

        assertQuiet();
    }

    @Test
    void jobDueSoonWakesThoseWhoSleepUntilALaterOneAndTellsThemTheNewTime() {
        JobQueue<String> queue = redis.holdfast().queue("jobs", String.class);
        DirectFeed feed = new DirectFeed(queue);
        AtomicInteger wakes = new AtomicInteger();
        queue.enqueue("later", JobOptions.defaults().delay(Duration.ofDays(1)));
        try (Feed.Watch watch = feed.watch(wakes::incrementAndGet)) {
            // The first call says that the subscription has taken hold.
            eventually().until(() -> wakes.get() > 0);
            assertThat(feed.claim(1).nextJobIn().orElseThrow()).isGreaterThan(Duration.ofHours(23));
            int before = wakes.get();

            queue.enqueue("sooner", JobOptions.defaults().delay(Duration.ofHours(1)));

            eventually().until(() -> wakes.get() > before);
            assertThat(feed.claim(1).nextJobIn().orElseThrow())
                    .isBetween(Duration.ofMinutes(55), Duration.ofMinutes(61));
        }
    }

    @Test
    void jobDueSoonRunsWhenDueAndNotBeforeWhileWorkersSleepUntilALaterOne() {
        Work work = Work.proxied(Work.Kind.QUEUE, redis);
        JobQueue<String> queue = redis.holdfast().queue("jobs", String.class);
        queue.enqueue("later", JobOptions.defaults().delay(Duration.ofDays(1)));
        LongSupplier claims = redis.proxy().countRequests(Calls::isClaim);
        CompletableFuture<Instant> startedAt = new CompletableFuture<>();
        work.worker(job -> startedAt.complete(redis.serverTime())).start();
        eventually().until(() -> claims.getAsLong() >= 2);

        Instant due = redis.serverTime().plusMillis(300);
        queue.enqueue("soon", JobOptions.defaults().runAt(due));

        work.awaitCompletions(1);
        assertThat(startedAt.join()).isAfterOrEqualTo(due);
        assertThat(work.payloadsRun()).containsExactly("soon");
    }

    @Test
    void workerWhoseAclDeniesChannelsSaysSoOnceAndPollsSlowly() {
        redis.commands()
                .aclSetuser(
                        "deaf",
                        AclSetuserArgs.Builder.on()
                                .addPassword("secret")
                                .allKeys()
                                .allCommands()
                                .resetChannels());
        Holdfast holdfast =
                redis.connect(builder -> builder.url(redis.proxy().url().replace("//", "//deaf:secret@")));
        JobQueue<String> queue = holdfast.queue("unheard", String.class);
        holdfast.worker().handle(queue, job -> {}).start();
        logs.await("will poll", "unheard");

        assertQuiet();
        queue.enqueue("job");

        eventually().until(() -> queue.stats().completed() == 1);
        assertThat(logs.containing("will poll", "unheard")).hasSize(1);
    }

    /** A slow machine only makes the worker quieter. */
    private void assertQuiet() {
        LongSupplier claims = redis.proxy().countRequests(Calls::isClaim);
        // By then the connections have been made, and the polls have slowed down.
        redis.awaitServerTime(Duration.ofSeconds(2));
        eventually().until(() -> claims.getAsLong() >= 4);
        redis.awaitServerTime(Duration.ofSeconds(1));

        long start = System.nanoTime();
        long before = redis.proxy().requestCount();
        redis.awaitServerTime(Duration.ofSeconds(10));
        long requests = redis.proxy().requestCount() - before;
        double seconds = (System.nanoTime() - start) / 1e9;

        // A window can catch one more of each of the two polls than their rate alone would put in it.
        assertThat(requests).isBetween(1L, (long) (2 * seconds) + 2);
    }
}
