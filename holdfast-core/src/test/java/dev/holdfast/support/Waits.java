package dev.holdfast.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Waits for conditions. The deadline is long, because it only matters to a test that is failing anyway. */
public final class Waits {
    public static final Duration DEADLINE = Duration.ofSeconds(60);

    private Waits() {}

    public static ConditionFactory eventually() {
        return Awaitility.await()
                .atMost(DEADLINE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .dontCatchUncaughtExceptions();
    }

    /** Takes the next element, and fails the test if none comes. */
    public static <T> T next(BlockingQueue<T> queue) throws InterruptedException {
        T next = queue.poll(DEADLINE.toSeconds(), TimeUnit.SECONDS);
        assertThat(next).as("the next element").isNotNull();
        return next;
    }
}
