package dev.holdfast.internal.redis;

import dev.holdfast.internal.util.Futures;
import dev.holdfast.internal.util.Ticks;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Waits for other clients to add to a key, by a command that blocks and takes nothing. Any failure only ends the wait:
 * the slow poll is the net, and starts the next one.
 */
public final class BlockingRead implements AutoCloseable {
    /** How long the command should block. */
    public static final Duration BLOCK = Duration.ofSeconds(10);

    private final Attempts.Route route;
    private final Runnable wake;
    private final AtomicBoolean waiting = new AtomicBoolean();

    BlockingRead(Attempts.Route route, Runnable wake) {
        this.route = route;
        this.wake = wake;
    }

    /** Starts a wait, unless one is under way. */
    public void start(Request read) {
        if (waiting.compareAndSet(false, true)) {
            Duration longest = BLOCK.plusSeconds(3);
            Futures.whenDone(
                    Attempts.send(
                            route, read, Patience.until(Ticks.after(longest)).expectingReplyWithin(longest)),
                    reply -> {
                        waiting.set(false);
                        // On a timeout too: the look that follows finds nothing, and starts the next wait.
                        wake.run();
                    },
                    failure -> waiting.set(false));
        }
    }

    @Override
    public void close() {
        route.link().close();
    }
}
