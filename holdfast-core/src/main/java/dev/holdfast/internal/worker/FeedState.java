package dev.holdfast.internal.worker;

import static dev.holdfast.internal.util.MonotonicClock.NEVER;

import dev.holdfast.internal.consumer.Feed;
import dev.holdfast.internal.consumer.Polling;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * What the {@link ClaimPlanner} knows of one feed: whether it answers, and whether it may have jobs. A feed is polled at
 * once while it has some, and otherwise after a wake-up, when a job is due, or at the pace of {@link Polling}.
 */
final class FeedState {
    /** With two calls in flight, Redis works on one batch while the handlers work on the other. */
    private static final int MOST_CALLS = 2;

    private static final long STALL_AFTER = Duration.ofMillis(500).toNanos();
    private static final long BETWEEN_SUSPECT_CHECKS = Duration.ofMillis(500).toNanos();
    private static final int FREE_MISSES = 3;
    private static final int LONGEST_WAKE_DELAY_MILLIS = 20;

    /** One exchange with a feed, from its plan to its answer. */
    static final class Call {
        final int feed;
        final Feed.Demand demand;
        final int slots;
        final int slotsForRecovered;
        final long stallsAt;
        private final long wakeUpsBefore;
        boolean stalled;

        private Call(FeedState feed, Feed.Demand demand, int slots, int slotsForRecovered, long now) {
            this.feed = feed.number;
            this.demand = demand;
            this.slots = slots;
            this.slotsForRecovered = slotsForRecovered;
            this.stallsAt = now + STALL_AFTER;
            this.wakeUpsBefore = feed.wakeUps;
        }
    }

    final int number;
    final int source;
    final List<Call> calls = new ArrayList<>(MOST_CALLS);
    boolean hasResults;

    private final Polling polling = new Polling();
    private long retryAt;
    private boolean suspectsWaiting;
    private long nextSuspectCheck;
    private boolean wasEmpty;
    private long nextPoll;
    private long wakeUps;
    private long wakeUpsAtLastPoll;

    /** How many wake-ups in a row have led to no job. */
    private int misses;

    FeedState(int number, int source) {
        this.number = number;
        this.source = source;
    }

    boolean isStalled() {
        return !calls.isEmpty() && calls.get(0).stalled;
    }

    private boolean isAnswering(long now) {
        return now >= retryAt && !isStalled();
    }

    boolean canCall(long now) {
        return calls.size() < MOST_CALLS && isAnswering(now);
    }

    /** Returns whether the last claim left the feed empty. */
    boolean wasEmpty() {
        return wasEmpty;
    }

    boolean isPollDue(long now) {
        return now >= nextPoll;
    }

    boolean hasBacklog(long now) {
        return !wasEmpty && isAnswering(now);
    }

    /** A feed that was empty may have jobs again once a poll is due or under way. */
    boolean mayHaveJobs(long now) {
        return (!wasEmpty || isPollDue(now) || nextPoll == NEVER) && isAnswering(now);
    }

    boolean hasSuspectsWaiting() {
        return suspectsWaiting && !isStalled();
    }

    boolean isSuspectCheckDue(long now) {
        return suspectsWaiting && calls.isEmpty() && now >= nextSuspectCheck;
    }

    /** Returns when something will change that no event announces. */
    long nextChange(long now) {
        long next = retryAt > now ? retryAt : nextPoll > now ? nextPoll : NEVER;
        for (Call call : calls) {
            next = call.stalled ? next : Math.min(next, call.stallsAt);
        }
        return next;
    }

    Call beginCall(int slots, int slotsForRecovered, int batchSize, boolean idle, long now) {
        if (slots > 0 && wasEmpty) {
            // One poll at a time is enough for a feed that was empty.
            nextPoll = NEVER;
        }
        Feed.Demand demand = new Feed.Demand(slots * batchSize, slotsForRecovered * batchSize, idle);
        Call call = new Call(this, demand, slots, slotsForRecovered, now);
        calls.add(call);
        return call;
    }

    void answered(Feed.Batch batch, long now) {
        suspectsWaiting = batch.suspectsWaiting();
        nextSuspectCheck = now + BETWEEN_SUSPECT_CHECKS;
    }

    void failed(long retryAt, long now) {
        this.retryAt = retryAt;
        suspectsWaiting = false;
        wake(now);
    }

    /**
     * Every idle worker hears each wake-up. One that keeps arriving too late delays its poll, so a trickle of jobs is
     * served by a quick few and does not make a whole fleet call Redis for each.
     */
    void wake(long now) {
        wakeUps++;
        nextPoll = Math.min(nextPoll, now + TimeUnit.MILLISECONDS.toNanos(Math.max(misses - FREE_MISSES, 0)));
    }

    void polled(Call call, Feed.Batch batch, boolean watched, long now) {
        if (!batch.deliveries().isEmpty()) {
            polling.foundJobs();
            misses = 0;
        } else if (call.wakeUpsBefore != wakeUpsAtLastPoll) {
            misses = Math.min(misses + 1, FREE_MISSES + LONGEST_WAKE_DELAY_MILLIS);
        }
        wakeUpsAtLastPoll = call.wakeUpsBefore;
        wasEmpty = !batch.mayHaveMore();
        long poll = wasEmpty ? now + polling.after(batch.nextJobIn(), watched).toNanos() : 0;
        // A wake-up that came during the call may be about a job that the call missed.
        nextPoll = call.wakeUpsBefore == wakeUps ? poll : Math.min(poll, nextPoll == NEVER ? 0 : nextPoll);
    }
}
