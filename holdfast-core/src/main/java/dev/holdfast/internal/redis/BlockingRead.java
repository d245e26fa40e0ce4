package dev.holdfast.internal.redis;

import dev.holdfast.internal.util.Futures;
import dev.holdfast.internal.util.MonotonicClock;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Waits for other clients to add to a key, by a command that blocks and takes nothing. Any failure only ends the wait:
 * the slow poll is the net, and starts the next one.
 */
public final class BlockingRead implements AutoCloseable {
    /** How long the command should block. */
    public static final Duration BLOCK = Duration.ofSeconds(10);

    private static final Duration LONGEST = BLOCK.plusSeconds(3);

    private final Topology topology;
    private final Runnable wake;

    // Guarded by this.
    private @Nullable Node node;
    private @Nullable Link link;
    private @Nullable RetryDeadline waiting;
    private boolean closed;

    BlockingRead(Topology topology, Runnable wake) {
        this.topology = topology;
        this.wake = wake;
    }

    /** Starts a wait, unless one is under way. */
    public void start(Request read) {
        RetryDeadline deadline =
                RetryDeadline.until(MonotonicClock.after(LONGEST)).expectingReplyWithin(LONGEST);
        synchronized (this) {
            if (closed) {
                return;
            }
            // A wait that has outlasted its deadline may have lost its end to an Error.
            if (waiting != null && !waiting.left().isZero()) {
                // After a failover, this moves the wait off the old primary.
                linkTo(topology.nodeFor(read.key()));
                return;
            }
            waiting = deadline;
        }
        // It wakes on a timeout too: the look that follows finds nothing, and starts the next wait.
        Futures.whenDone(
                Attempts.send(topology, this::linkTo, read, deadline),
                reply -> ended(deadline, wake),
                failure -> ended(deadline, () -> {}));
    }

    private void ended(RetryDeadline wait, Runnable then) {
        synchronized (this) {
            if (wait.equals(waiting)) {
                waiting = null;
            }
        }
        then.run();
    }

    private synchronized Link linkTo(Node current) {
        Link old = link;
        if (old != null && (closed || current.equals(node))) {
            return old;
        }
        Link fresh = current.newLink();
        node = current;
        link = fresh;
        if (old != null || closed) {
            (old != null ? old : fresh).close();
        }
        return fresh;
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (waiting != null) {
            waiting.giveUp();
        }
        if (link != null) {
            link.close();
        }
    }
}
