package dev.holdfast.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.holdfast.BulkException;
import dev.holdfast.JobQueue;
import dev.holdfast.OutcomeUnknownException;
import dev.holdfast.RedisUnavailableException;
import dev.holdfast.support.TestRedis;
import dev.holdfast.support.Waits;
import dev.holdfast.testsupport.Aftermath;
import dev.holdfast.testsupport.FaultProxy;
import dev.holdfast.testsupport.HeldRequest;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a caller is told when Redis stays away for longer than the client's timeout. */
class GivingUpTest {
    @RegisterExtension
    final TestRedis redis = new TestRedis();

    private FaultProxy proxy;
    private JobQueue<String> queue;

    @BeforeEach
    void connect() {
        proxy = redis.proxy();
        queue = redis.connect(builder -> builder.url(proxy.url()).timeout(Duration.ofSeconds(4)))
                .queue("jobs", String.class);
        queue.enqueue("first");
        proxy.refuseNewConnections();
    }

    @Test
    void enqueueThatWasNeverSentSaysThatRedisIsUnavailable() {
        loseConnection();

        assertThatThrownBy(() -> queue.enqueue("second"))
                .isInstanceOf(RedisUnavailableException.class)
                .hasMessageContaining(":" + proxy.port() + " cannot be reached");
        assertThat(enqueued()).isEqualTo(1);
    }

    @Test
    void enqueueThatWasNeverAnsweredSaysThatTheOutcomeIsUnknown() {
        proxy.dropReply(Calls.carrying("second"), Aftermath.CUT);

        assertThatThrownBy(() -> queue.enqueue("second")).isInstanceOf(OutcomeUnknownException.class);
        assertThat(enqueued()).isEqualTo(2);
    }

    @Test
    void enqueueThatWasGivenUpOnCannotOvertakeALaterOne() {
        HeldRequest held = proxy.holdBack(Calls.carrying("second"), Aftermath.CUT);
        assertThat(queue.enqueueAsync("second"))
                .failsWithin(Waits.DEADLINE)
                .withThrowableThat()
                .withCauseInstanceOf(OutcomeUnknownException.class);
        proxy.allowNewConnections();
        queue.enqueue("third");

        held.deliver();

        assertThat(queue.claim(10, Duration.ZERO))
                .extracting(claim -> claim.job().payload())
                .containsExactly("first", "third");
    }

    @Test
    void bulkEnqueueSaysWhichItemsWereAcceptedAndWhichAreInDoubt() {
        List<String> items =
                IntStream.range(0, 3_500).mapToObj(i -> "item-" + i).toList();
        proxy.dropReply(Calls.carrying("item-2000"), Aftermath.CUT);

        BulkException failure = catchThrowableOfType(BulkException.class, () -> queue.enqueueAll(items));

        assertThat(failure.accepted()).hasSize(2_000);
        assertThat(failure.unknown()).isEqualTo(1_000);
        assertThat(enqueued()).isEqualTo(1 + 3_000);
    }

    @Test
    void outageNeverLooksLikeAnEmptyQueue() {
        loseConnection();

        assertThatThrownBy(() -> queue.claim(1, Duration.ZERO)).isInstanceOf(RedisUnavailableException.class);
    }

    /** Ends with a read that fails, after which the client is sure to know that it has no connection. */
    private void loseConnection() {
        proxy.cut();
        assertThatThrownBy(queue::stats).isInstanceOf(RedisUnavailableException.class);
    }

    private long enqueued() {
        return redis.holdfast().queue("jobs", String.class).stats().enqueued();
    }
}
