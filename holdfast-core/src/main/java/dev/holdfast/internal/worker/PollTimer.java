package dev.holdfast.internal.worker;

import dev.holdfast.internal.consumer.Feed;
import dev.holdfast.internal.consumer.Polling;
import dev.holdfast.internal.util.MonotonicClock;
import java.time.Duration;

/** Decides when to ask a feed for jobs: at once while it has some, and otherwise when woken or when one is due. */
final class PollTimer implements AutoCloseable {
    private static final int FREE_MISSES = 3;
    private static final int LONGEST_HESITATION_MILLIS = 20;

    private final Feed.Watch watch;
    private final Polling polling = new Polling();
    private long nextLook;
    private boolean dry;
    private long wakes;
    private long wakesAtLastMiss;
    private int misses;

    PollTimer(Feed feed, Loop fetcher) {
        this.watch = feed.watch(() -> fetcher.post(this::wake));
    }

    /** Returns whether the last look left the feed empty. */
    boolean isDry() {
        return dry;
    }

    /** Returns whether the feed is known to be empty: it was, and no look is due or under way. */
    boolean isKnownEmpty(long now) {
        return dry && now < nextLook && nextLook != MonotonicClock.NEVER;
    }

    long nextLook() {
        return nextLook;
    }

    /**
     * Every idle worker hears each wake-up. One that keeps arriving too late hesitates, so a trickle of jobs is served
     * by a quick few and does not make a whole fleet call Redis for each.
     */
    void wake() {
        wakes++;
        int hesitation = Math.min(Math.max(misses - FREE_MISSES, 0), LONGEST_HESITATION_MILLIS);
        nextLook = Math.min(nextLook, MonotonicClock.after(Duration.ofMillis(hesitation)));
    }

    /** Notes that jobs are being asked for, and returns a token for {@link #found}. */
    long look() {
        if (dry) {
            // One look at a time is enough for a feed that was empty.
            nextLook = MonotonicClock.NEVER;
        }
        return wakes;
    }

    void found(long token, Feed.Batch batch) {
        if (!batch.deliveries().isEmpty()) {
            polling.foundJobs();
            misses = 0;
        } else if (token != wakesAtLastMiss) {
            misses = Math.min(misses + 1, FREE_MISSES + LONGEST_HESITATION_MILLIS);
        }
        wakesAtLastMiss = token;
        dry = !batch.mayHaveMore();
        if (!dry) {
            nextLook = 0;
            return;
        }
        long poll = MonotonicClock.after(polling.after(batch.nextJobIn(), watch.arm()));
        // A wake-up that came during the call may be about a job that the call missed.
        nextLook = token == wakes ? poll : Math.min(poll, nextLook == MonotonicClock.NEVER ? 0 : nextLook);
    }

    @Override
    public void close() {
        watch.close();
    }
}
