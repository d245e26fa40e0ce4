package dev.holdfast.internal.worker;

import dev.holdfast.internal.consumer.Polling;
import java.time.Duration;

/**
 * How often a worker calls the feeds that are idle. Past a number of them it slows down in proportion, so that its polls
 * and rescues together stay under 170 a second. A new job still wakes it at once.
 */
record IdlePace(int feeds) {
    private static final int FEEDS_AT_FULL_PACE = 100;

    /** Returns when to poll a feed that will wake the worker if it gets a job. */
    long nextPoll(int feed, long now) {
        return next(Polling.POLL_EVERY, feed, now);
    }

    /** Returns when to look for expired leases in a feed that is not known to have any. */
    long nextRescue(int feed, long now) {
        return next(Polling.RESCUE_EVERY, feed, now);
    }

    /** Each feed has its own moment in the longer period, or all that were started together would be called together. */
    private long next(Duration usual, int feed, long now) {
        if (feeds <= FEEDS_AT_FULL_PACE) {
            return now + usual.toNanos();
        }
        long apart = usual.toNanos() / FEEDS_AT_FULL_PACE;
        long period = apart * feeds;
        return now + period - Math.floorMod(now - apart * feed, period);
    }
}
