package dev.holdfast.jdbc;

import java.time.Duration;

/**
 * Moves an outbox's committed rows to Redis in the background, each exactly once. It rides out outages of either side,
 * and may be killed at any moment. Its threads do not keep the JVM alive. Close it before its {@code Holdfast}.
 */
public final class Relay implements AutoCloseable {
    private static final Duration SWEEP_EVERY = Duration.ofMinutes(1);

    private final RetryLoop moving;
    private final RetryLoop sweeping;

    /** Starts the relay's threads. */
    Relay(RowForwarder forwarder, MarkerSweeper sweeper, OutboxOptions options) {
        this.moving = RetryLoop.start(
                "holdfast-relay",
                "move the rows of " + options.table(),
                stopping -> forwarder.pass(stopping) > 0 ? Duration.ZERO : options.pollInterval());
        this.sweeping =
                RetryLoop.start("holdfast-relay-sweeper", "sweep the markers of " + options.table(), stopping -> {
                    sweeper.sweep(stopping);
                    return SWEEP_EVERY;
                });
    }

    /** Has the relay look for rows now. Calling this after a commit spares its jobs the wait for the next poll. */
    public void wake() {
        moving.wake();
    }

    /** Waits until the relay has been closed. */
    public void await() throws InterruptedException {
        moving.await();
        sweeping.await();
    }

    /** Stops, and waits for the batch in hand unless interrupted. The remaining rows stay for another relay. */
    @Override
    public void close() {
        moving.stop();
        sweeping.stop();
        try {
            await();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
