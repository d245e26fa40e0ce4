package dev.holdfast.internal.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.Enqueued;
import dev.holdfast.HoldfastException;
import dev.holdfast.internal.store.Appender;
import dev.holdfast.internal.store.ScriptRunner;
import dev.holdfast.internal.util.Callbacks;
import dev.holdfast.support.TestRedis;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class AppenderTest {
    private static final Appender.Item ITEM = () -> 1;

    @RegisterExtension
    final TestRedis redis = new TestRedis();

    /** The application may have blocked the common pool, and an enqueue that waited for that would have no deadline. */
    @Test
    void afterAFailedCallTheNextIsMadeOnOurOwnThread() {
        CompletableFuture<List<Enqueued>> firstCall = new CompletableFuture<>();
        ScriptRunner scripts = ((Client) redis.holdfast())
                .queueStore("jobs")
                .enqueuer()
                .appenders()
                .get(0)
                .scripts();
        Appender<Appender.Item> appender = new Appender<>(
                scripts,
                (items, args, deadline) -> firstCall.isDone()
                        ? CompletableFuture.completedFuture(
                                List.of(new Enqueued(Thread.currentThread().getName(), Enqueued.Outcome.ADDED)))
                        : firstCall);
        CompletableFuture<Enqueued> first = appender.appendAsync(ITEM, new Callbacks(), added -> added);
        CompletableFuture<Enqueued> second = appender.appendAsync(ITEM, new Callbacks(), added -> added);

        firstCall.completeExceptionally(new HoldfastException("Refused."));

        assertThat(first).failsWithin(Duration.ofSeconds(30));
        assertThat(second)
                .succeedsWithin(Duration.ofSeconds(30))
                .extracting(Enqueued::id)
                .isEqualTo("holdfast-background");
    }
}
