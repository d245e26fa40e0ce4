package dev.holdfast.guard;

import static dev.holdfast.support.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfast.Claim;
import dev.holdfast.Handler;
import dev.holdfast.Job;
import dev.holdfast.JobQueue;
import dev.holdfast.PermanentFailure;
import dev.holdfast.RetryAfter;
import dev.holdfast.internal.redis.HashSlots;
import dev.holdfast.support.TestRedis;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class GuardTest {
    private static final String RECORD = "holdfast:%guard:mail:a";
    private static final String INDEX = "holdfast:%guard:{" + HashSlots.tagFor(HashSlots.of(RECORD)) + "}:index";

    @RegisterExtension
    final TestRedis redis = new TestRedis();

    private final List<String> sent = new CopyOnWriteArrayList<>();
    private final Handler<String> send = job -> sent.add(job.payload());
    private JobQueue<String> queue;
    private Guard guard;

    @BeforeEach
    void connect() {
        queue = redis.holdfast().queue("mail", String.class);
        guard = redis.holdfast().guard("mail", Duration.ofHours(1));
    }

    @Test
    void jobsThatRepeatAKeyAreSkippedAndCounted() {
        queue.enqueueAll(List.of("a", "b", "a", "a", "b"));
        redis.holdfast().worker().handle(queue, guard.once(key -> key, send)).start();

        eventually().until(() -> queue.stats().completed() == 5);
        assertThat(sent).containsExactlyInAnyOrder("a", "b");
        assertThat(queue.stats().duplicatesSkipped()).isEqualTo(3);
        assertThat(queue.stats().retried()).isZero();
        assertThat(timeLeft()).isBetween(Duration.ofMinutes(50), Duration.ofHours(1));
    }

    @Test
    void byDefaultOnlyAnotherDeliveryOfTheSameJobIsARepeat() throws Exception {
        Claim<String> first = claim("a");
        guard.once(send).handle(first.job());
        first.release();
        guard.once(send).handle(queue.claim(1, Duration.ofSeconds(30)).get(0).job());
        guard.once(send).handle(claim("a").job());

        assertThat(sent).hasSize(2);
    }

    @Test
    void aKeyIsForgottenAfterItsTimeAndIsNotSharedBetweenGuards() throws Exception {
        redis.holdfast()
                .guard("other", Duration.ofHours(1))
                .once(key -> key, send)
                .handle(claim("a").job());
        Handler<String> brief =
                redis.holdfast().guard("mail", Duration.ofMillis(20)).once(key -> key, send);
        brief.handle(claim("a").job());
        eventually().until(() -> redis.commands().exists(RECORD) == 0);
        brief.handle(claim("a").job());

        assertThat(sent).hasSize(3);
    }

    @Test
    void aFailureIsNotRemembered() throws Exception {
        Handler<String> failing = guard.once(key -> key, job -> {
            throw new IOException("refused");
        });
        assertThatThrownBy(() -> failing.handle(claim("a").job())).isInstanceOf(IOException.class);
        guard.once(key -> key, send).handle(claim("a").job());

        assertThat(sent).containsExactly("a");
    }

    @Test
    void aRunningJobPutsOffOthersWithItsKeyButNotItsOwnNextRun() throws Exception {
        Claim<String> running = claim("a");
        Job<String> other = claim("a").job();
        Handler<String> guarded = guard.once(key -> key, send);

        Handler<String> overtaken = guard.exclusiveFor(Duration.ofMinutes(1)).once(key -> key, job -> {
            assertThat(timeLeft()).isBetween(Duration.ofSeconds(1), Duration.ofMinutes(1));
            assertThatThrownBy(() -> guarded.handle(other)).isInstanceOf(RetryAfter.class);
            running.release();
            guarded.handle(queue.claim(1, Duration.ofSeconds(30)).get(0).job());
            throw new IOException("too late");
        });
        assertThatThrownBy(() -> overtaken.handle(running.job())).isInstanceOf(IOException.class);
        guarded.handle(other);

        assertThat(sent).containsExactly("a");
    }

    @Test
    void anOutageFailsNoJobThatHasSucceededAndSpendsNoAttemptOfOneThatHasNotRun() throws Exception {
        Guard remote = redis.connect(builder ->
                        builder.url("redis://127.0.0.1:" + redis.proxy().port()).timeout(Duration.ofSeconds(2)))
                .guard("mail", Duration.ofHours(1));

        remote.<String>once(job -> redis.proxy().close()).handle(claim("a").job());

        assertThatThrownBy(() -> remote.once(send).handle(claim("b").job())).isInstanceOf(RetryAfter.class);
        assertThat(sent).isEmpty();
    }

    @Test
    void aJobWithNoUsableKeyFailsForGood() {
        for (String key : new String[] {null, "", "k".repeat(513)}) {
            assertThatThrownBy(() ->
                            guard.once(payload -> key, send).handle(claim("a").job()))
                    .isInstanceOf(PermanentFailure.class)
                    .hasMessageContaining("1 to 512 bytes");
        }
    }

    @Test
    void aServerThatEvictsEveryKeyWithATtlKeepsTheRecords() throws Exception {
        Job<String> other = claim("b").job();
        Handler<String> guarded = guard.once(key -> key, send);
        guarded.handle(claim("a").job());

        guard.<String>once(key -> key, job -> {
                    evictAllThatMayBe();
                    assertThatThrownBy(() -> guarded.handle(other)).isInstanceOf(RetryAfter.class);
                })
                .handle(claim("b").job());
        guarded.handle(claim("a").job());

        assertThat(sent).containsExactly("a");
    }

    @Test
    void aRecordWithATtlCountsForThatLongAndLosesItsTtlOnceSeen() throws Exception {
        redis.commands().setex(RECORD, 600, "done");
        redis.commands().setex("holdfast:%guard:mail:b", 600, "1 another job");
        Handler<String> guarded = guard.once(key -> key, send);

        for (int round = 0; round < 2; round++) {
            guarded.handle(claim("a").job());
            assertThatThrownBy(() -> guarded.handle(claim("b").job())).isInstanceOf(RetryAfter.class);
            evictAllThatMayBe();
        }

        assertThat(sent).isEmpty();
        assertThat(timeLeft()).isBetween(Duration.ofMinutes(5), Duration.ofMinutes(10));
    }

    @Test
    void theFirstReleaseReadsOurRecordsAndNoSweepTakesOneThatItHasWrittenOver() throws Exception {
        guard.once(key -> key, send).handle(claim("b").job());
        assertThat(redis.commands().get("holdfast:%guard:mail:b")).isEqualTo("done");

        Handler<String> overtaken = guard.exclusiveFor(Duration.ofMillis(200)).once(key -> key, job -> {
            redis.commands().setex(RECORD, 600, "done");
            throw new IOException("too late");
        });
        assertThatThrownBy(() -> overtaken.handle(claim("a").job())).isInstanceOf(IOException.class);
        redis.awaitServerTime(Duration.ofMillis(200));
        guard.once(key -> key, send).handle(claim("a").job());

        assertThat(sent).containsExactly("b");
    }

    @Test
    void aRecordThatHasLapsedCountsForNothingEvenBeforeItIsClearedAway() throws Exception {
        guard.once(key -> key, send).handle(claim("a").job());
        redis.commands().zadd(INDEX, 1, RECORD);
        guard.once(key -> key, send).handle(claim("a").job());

        assertThat(sent).containsExactly("a", "a");
    }

    private Duration timeLeft() {
        assertThat(redis.commands().ttl(RECORD)).isEqualTo(-1);
        long lapsesAt = redis.commands().zscore(INDEX, RECORD).longValue();
        return Duration.ofMillis(lapsesAt - redis.serverTime().toEpochMilli());
    }

    private void evictAllThatMayBe() {
        redis.commands().setex("cached", 600, "value");
        redis.commands().configSet(Map.of("maxmemory-policy", "volatile-lru", "maxmemory", "1"));
        eventually().until(() -> redis.commands().info("keyspace").contains("expires=0"));
        redis.commands().configSet("maxmemory", "0");
    }

    private Claim<String> claim(String payload) {
        queue.enqueue(payload);
        return queue.claim(1, Duration.ofSeconds(30)).get(0);
    }
}
