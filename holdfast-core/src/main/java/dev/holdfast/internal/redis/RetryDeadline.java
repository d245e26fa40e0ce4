package dev.holdfast.internal.redis;

import dev.holdfast.internal.util.MonotonicClock;
import java.time.Duration;

/** How long a request is repeated, and how long its first try waits for a reply. */
public final class RetryDeadline {
    private static final Duration USUAL_REPLY = Duration.ofSeconds(3);

    private final Duration firstReply;
    private volatile long deadline;

    private RetryDeadline(long deadline, Duration firstReply) {
        this.deadline = deadline;
        this.firstReply = firstReply;
    }

    /** Returns a deadline that lasts until a reading of {@link MonotonicClock}. */
    public static RetryDeadline until(long deadline) {
        return new RetryDeadline(deadline, USUAL_REPLY);
    }

    /** Returns a deadline that lasts until {@link #giveUp()}. */
    public static RetryDeadline endless() {
        return until(MonotonicClock.NEVER);
    }

    public RetryDeadline expectingReplyWithin(Duration firstReply) {
        return new RetryDeadline(deadline, firstReply);
    }

    public void giveUp() {
        deadline = 0;
    }

    Duration left() {
        return MonotonicClock.until(deadline);
    }

    Duration firstReply() {
        return firstReply;
    }
}
