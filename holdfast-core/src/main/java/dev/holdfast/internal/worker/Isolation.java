package dev.holdfast.internal.worker;

import dev.holdfast.internal.consumer.SuspectPermit;
import dev.holdfast.internal.util.Durations;
import dev.holdfast.internal.util.MonotonicClock;
import java.time.Duration;

/**
 * How the {@link ClaimPlanner} makes room for a job that is suspected of killing workers, and so must run with nothing
 * else. The worker stops claiming until it is empty. If a long job keeps that from happening, it goes back to work for a
 * while, and then tries again for twice as long. After each suspect, other work gets as much time as it lost.
 */
final class Isolation {
    private static final Duration FIRST_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration LONGEST_TIMEOUT = Duration.ofMinutes(10);

    private enum Phase {
        WORKING,
        EMPTYING,
        ALONE
    }

    private final SuspectPermit permit;
    private Phase phase = Phase.WORKING;
    private Duration emptyingTimeout = FIRST_TIMEOUT;
    private long stoppedAt;
    private long workingUntil;

    Isolation(SuspectPermit permit) {
        this.permit = permit;
    }

    /** Moves on, given the worker's state. Returns whether this is the moment to claim a suspect. */
    boolean advance(boolean suspectsWaiting, boolean empty, long now) {
        if (phase == Phase.ALONE && empty) {
            resume(now + (now - stoppedAt));
        }
        if (phase == Phase.WORKING
                && suspectsWaiting
                && now >= workingUntil
                && permit.tryHold(this, now, MonotonicClock.NEVER)) {
            phase = Phase.EMPTYING;
            stoppedAt = now;
        }
        if (!suspectsWaiting) {
            emptyingTimeout = FIRST_TIMEOUT;
        }
        if (phase != Phase.EMPTYING) {
            return false;
        }
        if (!suspectsWaiting) {
            resume(now);
        } else if (empty) {
            phase = Phase.ALONE;
        } else if (now - stoppedAt >= emptyingTimeout.toNanos()) {
            resume(now + 4 * emptyingTimeout.toNanos());
            emptyingTimeout = Durations.min(emptyingTimeout.multipliedBy(2), LONGEST_TIMEOUT);
        }
        return isAlone();
    }

    /** Goes back to ordinary work, at least until a reading of {@link MonotonicClock}. */
    void resume(long until) {
        phase = Phase.WORKING;
        workingUntil = until;
        permit.release(this);
    }

    /** Returns whether ordinary claims must wait. */
    boolean holdsClaims() {
        return phase != Phase.WORKING;
    }

    boolean isAlone() {
        return phase == Phase.ALONE;
    }

    /** Returns when the next suspect may be taken, if that is yet to come. */
    long nextChange(long now) {
        return workingUntil > now ? workingUntil : MonotonicClock.NEVER;
    }

    /** Gives up the permit for good. Any thread may call this, once the fetcher has stopped claiming. */
    void close() {
        permit.release(this);
    }
}
