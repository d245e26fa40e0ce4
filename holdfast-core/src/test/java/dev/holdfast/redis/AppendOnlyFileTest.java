package dev.holdfast.redis;

import static dev.holdfast.redis.Jobs.numbered;
import static dev.holdfast.redis.Jobs.takeAll;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfast.Durability;
import dev.holdfast.Holdfast;
import dev.holdfast.HoldfastException;
import dev.holdfast.Job;
import dev.holdfast.JobQueue;
import dev.holdfast.support.Partitions;
import dev.holdfast.support.TestRedis;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a server can promise depends on its version, so each test expects what is right for the one under test. */
class AppendOnlyFileTest {
    @RegisterExtension
    final TestRedis redis = new TestRedis("--appendonly", "yes", "--appendfsync", "always");

    @Test
    void aServerWithoutOneIsRefused() {
        redis.commands().configSet("appendonly", "no");

        assertRefused(knowsWaitAof() ? "appendonly yes" : "7.2");
    }

    @Test
    void aServerThatNeverFlushesIsRefused() {
        redis.commands().configSet("appendfsync", "no");

        assertRefused(knowsWaitAof() ? "appendfsync is no" : "7.2");
    }

    @Test
    void aConfirmedJobOutlastsAKill() {
        if (!knowsWaitAof()) {
            assertRefused("7.2");
            return;
        }
        JobQueue<String> queue = connect().queue("work", String.class);
        redis.commands().configResetstat();
        queue.enqueue("job");
        assertThat(redis.commands().info("commandstats")).contains("cmdstat_waitaof");

        redis.server().restart();

        assertThat(takeAll(queue, 5)).extracting(Job::payload).containsExactly("job");
    }

    @Test
    void everysecIsRefusedWhereTheServerWouldConfirmBeforeItHasFlushed() {
        redis.commands().configSet("appendfsync", "everysec");
        if (!waitsForTheFlush()) {
            assertRefused(knowsWaitAof() ? "appendfsync always" : "7.2");
            return;
        }
        JobQueue<String> queue = connect().queue("work", String.class);
        queue.enqueue("first");
        Instant afterFirst = redis.serverTime();

        queue.enqueue("second");
        queue.enqueue("third");

        // There is one flush a second, and each of these needed its own.
        assertThat(redis.serverTime()).isAfter(afterFirst.plus(Duration.ofMillis(900)));
    }

    @Test
    void manyQueuesShareOneFlush() {
        redis.commands().configSet("appendfsync", "everysec");
        if (!waitsForTheFlush()) {
            assertRefused("appendfsync always");
            return;
        }
        Holdfast holdfast = connect();
        redis.commands().configResetstat();

        numbered("queue", 24).stream()
                .map(name -> holdfast.queue(name, String.class).enqueueAsync("job"))
                .toList()
                .forEach(CompletableFuture::join);

        assertThat(Partitions.jobsOn(redis.server())).isEqualTo(24);
        String waits = redis.commands().info("commandstats").replaceFirst("(?s).*cmdstat_waitaof:calls=(\\d+).*", "$1");
        assertThat(Integer.parseInt(waits)).isBetween(1, 8);
    }

    private Holdfast connect() {
        return redis.connect(builder -> builder.durability(Durability.appendOnlyFile()));
    }

    private void assertRefused(String fix) {
        assertThatThrownBy(this::connect)
                .isExactlyInstanceOf(HoldfastException.class)
                .hasMessageContaining(fix);
    }

    private boolean knowsWaitAof() {
        return redis.server().call("COMMAND", "INFO", "WAITAOF").contains("waitaof");
    }

    private boolean waitsForTheFlush() {
        return !redis.commands().info("server").contains("redis_version:7.");
    }
}
