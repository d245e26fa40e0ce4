package dev.holdfast.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.holdfast.BulkException;
import dev.holdfast.Enqueued;
import dev.holdfast.HoldfastException;
import dev.holdfast.JobOptions;
import dev.holdfast.JobQueue;
import dev.holdfast.PermanentFailure;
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
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

@Execution(ExecutionMode.CONCURRENT)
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
