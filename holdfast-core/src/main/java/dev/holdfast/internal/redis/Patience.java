package dev.holdfast.internal.redis;

import dev.holdfast.internal.util.Ticks;
import java.time.Duration;

/** How long a request is repeated, and how long its first try waits for a reply. */
public final class Patience {
    private static final Duration USUAL_REPLY = Duration.ofSeconds(3);

    private final Duration firstReply;
    private volatile long deadline;

    private Patience(long deadline, Duration firstReply) {
        this.deadline = deadline;
        this.firstReply = firstReply;
    }

    /** Returns patience that lasts until a reading of {@link Ticks}. */
    public static Patience until(long deadline) {
        return new Patience(deadline, USUAL_REPLY);
    }

    /** Returns patience that lasts until {@link #giveUp()}. */
    public static Patience endless() {
        return until(Ticks.NEVER);
    }

    public Patience expectingReplyWithin(Duration firstReply) {
        return new Patience(deadline, firstReply);
    }

    public void giveUp() {
        deadline = 0;
    }

    Duration left() {
        return Ticks.until(deadline);
    }

    Duration firstReply() {
        return firstReply;
    }
}
