package dev.holdfast.fault;

import static dev.holdfast.support.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.holdfast.BulkException;
import dev.holdfast.Claim;
import dev.holdfast.Enqueued;
import dev.holdfast.HoldfastException;
import dev.holdfast.JobOptions;
import dev.holdfast.JobQueue;
import dev.holdfast.PermanentFailure;
import dev.holdfast.QueueOptions;
import dev.holdfast.support.DirectFeed;
import dev.holdfast.support.TestRedis;
import dev.holdfast.support.Waits;
import dev.holdfast.testsupport.Aftermath;
import dev.holdfast.testsupport.DroppedReply;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class FullRedisTest {
    @RegisterExtension
    final TestRedis redis = new TestRedis();

    @ParameterizedTest
    @EnumSource
    void fullRedisRefusesNewJobsClearlyAndWorkersStillDrainIt(Work.Kind kind) {
        Work work = Work.direct(kind, redis);
        work.addAll(List.of("good", "flaky", "bad", "slow"));
        fill();

        assertThatThrownBy(() -> work.add("refused"))
                .isExactlyInstanceOf(HoldfastException.class)
                .hasMessageContaining("is full")
                .hasMessageContaining("maxmemory");

        Duration lease = Duration.ofSeconds(3);
        work.worker(job -> {
                    if (job.payload().equals("bad")) {
                        throw new PermanentFailure("Never.");
                    } else if (job.payload().equals("flaky") && job.attempt() == 1) {
                        throw new IllegalStateException("Not this time.");
                    } else if (job.payload().equals("slow")) {
                        redis.awaitServerTime(lease.plusSeconds(2));
                    }
                })
                .lease(lease)
                .start();
        work.awaitCompletions(3);
        assertThat(work.payloadsRun()).containsExactlyInAnyOrder("good", "flaky", "flaky", "bad", "slow");
        assertThat(work.source().deadLetters().purgeAll()).isEqualTo(1);
        work.assertDrained(3);
    }

    @ParameterizedTest
    @EnumSource
    void fullRedisStillLetsAWorkerRescue(Work.Kind kind) {
        Work work = Work.direct(kind, redis);
        work.add("abandoned");
        new DirectFeed(work.source()).exchange(List.of(), 1, false, Duration.ofMillis(1));
        fill();

        Work heir = Work.direct(kind, redis);
        heir.worker().start();

        heir.awaitCompletions(1);
        heir.assertDrained(1);
    }

    static Stream<JobOptions> options() {
        JobOptions plain = JobOptions.defaults();
        return Stream.of(
                plain,
                plain.priority(3),
                plain.delay(Duration.ofHours(1)),
                plain.uniqueKey("free"),
                plain.orderKey("line").keepResult(Duration.ofHours(1)).expiresAfter(Duration.ofHours(1)),
                plain.uniqueKey("taken").onDuplicate(JobOptions.OnDuplicate.REPLACE));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("options")
    void refusedEnqueueWritesNothing(JobOptions options) {
        JobQueue<String> queue = redis.holdfast().queue("jobs", String.class);
        queue.enqueue("first", JobOptions.defaults().uniqueKey("taken"));
        fill();
        long writes = redis.writeCount();

        assertThatThrownBy(() -> queue.enqueue("refused", options)).hasMessageContaining("is full");

        assertThat(redis.writeCount()).isEqualTo(writes);
    }

    @Test
    void refusedEnqueueDoesNotEvenDropTheJobsThatHaveExpired() {
        JobQueue<String> queue = redis.holdfast()
                .queue("jobs", String.class, QueueOptions.defaults().maxLength(1));
        JobOptions keyed = JobOptions.defaults().uniqueKey("key");
        queue.enqueue("late", keyed.expiresAfter(Duration.ofMillis(1)));
        redis.awaitServerTime(Duration.ofMillis(2));
        fill();
        long writes = redis.writeCount();

        assertThatThrownBy(() -> queue.enqueue("refused")).hasMessageContaining("maxmemory");
        assertThatThrownBy(() -> queue.enqueue("refused", keyed)).hasMessageContaining("maxmemory");

        assertThat(redis.writeCount()).isEqualTo(writes);
    }

    @Test
    void fullRedisCanStillBeSteeredAndDrainedInOrder() {
        JobQueue<String> queue = redis.holdfast().queue("jobs", String.class);
        JobOptions inLine = JobOptions.defaults().orderKey("key");
        String first = queue.enqueue("first", inLine.delay(Duration.ofHours(1))).id();
        String unwanted = queue.enqueue("unwanted", inLine).id();
        queue.enqueue("late", inLine.expiresAfter(Duration.ofMillis(1)));
        queue.enqueueAll(List.of("second", "purged", "purged"), inLine);
        redis.awaitServerTime(Duration.ofMillis(2));
        fill();

        queue.pause();
        queue.configure(QueueOptions.defaults()
                .rateLimit(2, Duration.ofHours(1))
                .maxActive(1)
                .keepCompleted(1));
        assertThat(queue.cancel(unwanted)).isTrue();
        assertThat(queue.runNow(first)).isTrue();
        queue.resume();
        for (String expected : List.of("first", "second")) {
            Claim<String> claim = queue.claim(5, Duration.ZERO).get(0);
            assertThat(claim.job().payload()).isEqualTo(expected);
            claim.job().progress(50);
            eventually()
                    .until(() -> queue.find(claim.job().id())
                            .orElseThrow()
                            .progress()
                            .isPresent());
            claim.job().setResult("done");
            assertThat(claim.complete()).isTrue();
        }

        assertThat(queue.awaitResult(first, String.class, Duration.ZERO).value())
                .contains("done");
        assertThat(queue.purge()).isEqualTo(2);
        assertThat(queue.stats().expired()).isEqualTo(1);
    }

    @Test
    void repeatOfAnEnqueueThatSucceededIsAnsweredByAFullRedis() {
        Work work = Work.proxied(Work.Kind.QUEUE, redis);
        work.add("first");
        redis.proxy().refuseNewConnections();
        DroppedReply lost = redis.proxy().dropReply(Calls.carrying("second"), Aftermath.CUT);
        CompletableFuture<Enqueued> added = ((JobQueue<String>) work.source()).enqueueAsync("second");
        lost.await();

        fill();
        redis.proxy().allowNewConnections();

        assertThat(added).succeedsWithin(Waits.DEADLINE).returns(Enqueued.Outcome.ADDED, Enqueued::outcome);
    }

    @Test
    void drainingAFullRedisMakesRoomAgain() {
        redis.commands().configSet("maxmemory", "12mb");
        Work work = Work.direct(Work.Kind.QUEUE, redis);
        BulkException full = catchThrowableOfType(
                BulkException.class, () -> work.addAll(Collections.nCopies(20_000, "x".repeat(1_000))));
        assertThat(full).hasMessageContaining("is full").returns(0, BulkException::unknown);

        work.worker().concurrency(64).start();
        work.awaitCompletions(full.accepted().size());

        work.add("fits again");
        work.awaitCompletions(full.accepted().size() + 1);
        work.assertDrained(full.accepted().size() + 1);
    }

    /** With such a limit the server stays full, whatever is freed. */
    private void fill() {
        redis.commands().configSet("maxmemory", "1");
    }
}
