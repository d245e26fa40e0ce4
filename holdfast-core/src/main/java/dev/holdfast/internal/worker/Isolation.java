package dev.holdfast.internal.worker;

import dev.holdfast.internal.consumer.Feed;
import dev.holdfast.internal.consumer.SuspectGroup;
import dev.holdfast.internal.consumer.SuspectPermit;
import dev.holdfast.internal.util.Durations;
import dev.holdfast.internal.util.MonotonicClock;
import dev.holdfast.internal.worker.FeedState.Call;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the {@link ClaimPlanner} runs jobs that are suspected of killing workers, and so must run with no others.
 *
 * <p>The worker stops claiming until it is empty. If a long job keeps that from happening, it goes back to work for a
 * while, and then tries again for twice as long. Once empty, it gathers a {@link SuspectGroup} from the feeds that have
 * suspects. That takes one call at a time, since each answer may lower the group's size. When the group has ended,
 * other work gets as much time as it lost, if there is any.
 */
final class Isolation {
    private static final Duration FIRST_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration LONGEST_TIMEOUT = Duration.ofMinutes(10);

    /** What the planner knows of the worker. */
    interface WorkerState {
        /** Returns whether no job and no call uses a slot, and all results that can be settled have been. */
        boolean isEmpty();

        /** Returns whether any feed may have jobs. */
        boolean mayHaveJobs(long now);

        /** Returns how many of a feed's jobs could start now. */
        long roomFor(FeedState feed);
    }

    private enum Phase {
        WORKING,
        EMPTYING,
        RUNNING_SUSPECTS
    }

    private final SuspectPermit permit;
    private final WorkerState worker;
    private Phase phase = Phase.WORKING;
    private Duration emptyingTimeout = FIRST_TIMEOUT;
    private long stoppedAt;
    private long workingUntil;
    private boolean foundOtherWork;

    private SuspectGroup group = SuspectGroup.of(0, 0);
    private final Deque<FeedState> toAsk = new ArrayDeque<>();
    private @Nullable FeedState asked;

    Isolation(SuspectPermit permit, WorkerState worker) {
        this.permit = permit;
        this.worker = worker;
    }

    /** Moves on, given the feeds that have suspects. Returns the one to ask for {@link #group()} now, if any. */
    @Nullable
    FeedState advance(List<FeedState> suspected, long now) {
        if (phase == Phase.RUNNING_SUSPECTS) {
            FeedState next = nextToAsk(suspected);
            if (next != null || !worker.isEmpty()) {
                return next;
            }
            resume(group.held() > 0 ? now + (now - stoppedAt) : 0);
        }
        if (suspected.isEmpty()) {
            emptyingTimeout = FIRST_TIMEOUT;
            if (phase == Phase.EMPTYING) {
                resume(now);
            }
            return null;
        }
        if (phase == Phase.WORKING && isTimeForSuspects(now) && permit.tryHold(this, now, MonotonicClock.NEVER)) {
            phase = Phase.EMPTYING;
            stoppedAt = now;
        }
        if (phase == Phase.EMPTYING && worker.isEmpty()) {
            beginGroup(suspected);
            return nextToAsk(suspected);
        }
        if (phase == Phase.EMPTYING && now - stoppedAt >= emptyingTimeout.toNanos()) {
            resume(now + 4 * emptyingTimeout.toNanos());
            emptyingTimeout = Durations.min(emptyingTimeout.multipliedBy(2), LONGEST_TIMEOUT);
        }
        return null;
    }

    private boolean isTimeForSuspects(long now) {
        return now >= workingUntil || (!foundOtherWork && worker.isEmpty() && !worker.mayHaveJobs(now));
    }

    private void beginGroup(List<FeedState> suspected) {
        phase = Phase.RUNNING_SUSPECTS;
        group = SuspectGroup.of(
                suspected.stream().mapToLong(FeedState::suspectsWaiting).sum(),
                suspected.stream().mapToLong(worker::roomFor).max().orElseThrow());
        toAsk.addAll(suspected);
    }

    private @Nullable FeedState nextToAsk(List<FeedState> suspected) {
        if (asked != null) {
            if (asked.isStalled()) {
                // Nobody knows by how much its answer will lower the size, so the group stays as it is.
                asked = null;
                toAsk.clear();
            }
            return null;
        }
        while (asked == null && !toAsk.isEmpty()) {
            FeedState next = toAsk.remove();
            if (group.room() > 0 && worker.roomFor(next) > 0 && suspected.contains(next)) {
                asked = next;
            }
        }
        return asked;
    }

    SuspectGroup group() {
        return group;
    }

    /** Notes the answer to any call. */
    void answered(Call call, Feed.Batch batch) {
        boolean gotJobs = !batch.deliveries().isEmpty();
        if (call.demand.suspects() == null) {
            foundOtherWork |= gotJobs;
        } else if (!call.stalled && asked != null) {
            group = group.after(batch);
            if (gotJobs) {
                toAsk.addFirst(asked);
            }
            asked = null;
        }
    }

    /** Notes the failure of any call. */
    void failed(Call call) {
        if (call.demand.suspects() != null && !call.stalled) {
            asked = null;
        }
    }

    /** Returns whether the jobs that a call has brought may start. A stalled call has not kept its place. */
    boolean admits(Call call) {
        return !call.stalled || (call.demand.suspects() == null && !isRunningSuspects());
    }

    /** Goes back to ordinary work, at least until a reading of {@link MonotonicClock}. */
    private void resume(long until) {
        phase = Phase.WORKING;
        workingUntil = until;
        foundOtherWork = false;
        permit.release(this);
    }

    /** Returns whether ordinary claims must wait. */
    boolean holdsClaims() {
        return phase != Phase.WORKING;
    }

    boolean isRunningSuspects() {
        return phase == Phase.RUNNING_SUSPECTS;
    }

    /** Returns when the next suspects may be taken, if that is yet to come. */
    long nextChange(long now) {
        return workingUntil > now ? workingUntil : MonotonicClock.NEVER;
    }

    /** Stops gathering a group, since the call that it waits for may never have been made. */
    void forgetCalls() {
        asked = null;
        toAsk.clear();
    }

    /** Gives up the permit for good. Any thread may call this, once the fetcher has stopped claiming. */
    void close() {
        permit.release(this);
    }
}
