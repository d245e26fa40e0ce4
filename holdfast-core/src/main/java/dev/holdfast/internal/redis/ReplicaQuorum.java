package dev.holdfast.internal.redis;

import dev.holdfast.internal.util.Durations;
import dev.holdfast.internal.util.MonotonicClock;
import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * Decides how many replicas of one primary must confirm a write under the default durability. It does no I/O.
 *
 * <ul>
 *   <li>Every replica that is online is waited for, since any of them may be promoted.
 *   <li>One that misses a wait which another confirms is left out, or each write would pay that wait in full. It gets
 *       a short chance to answer again every few seconds.
 *   <li>While a replica is online and none confirms, no write is confirmed.
 *   <li>When the last one disconnects, it is waited for a little longer. That is how a failover looks from the old
 *       primary, which goes on taking writes that will be discarded.
 *   <li>Sentinels may promote one replica while the others still confirm the old primary's writes. So under them no
 *       replica is given up until such a failover would have shown.
 * </ul>
 */
final class ReplicaQuorum {
    static final Duration WAIT_FOR_RETURN = Duration.ofSeconds(10);

    /** Sentinels see a promotion within a second, and are asked every second. */
    private static final Duration SENTINEL_FAILOVER = Duration.ofSeconds(3);

    private static final Duration BETWEEN_CHANCES = Duration.ofSeconds(2);
    private static final Duration CHANCE = Duration.ofMillis(250);
    private static final int ALL = Integer.MAX_VALUE;

    /** The arguments of one {@code WAIT}. */
    record Demand(int replicas, Duration limit) {
        static final Demand NONE = new Demand(0, Duration.ZERO);
    }

    private final LongSupplier clock;
    private final boolean underSentinel;
    private int online;
    private int expected;
    private int answering = ALL;
    private long nextChanceAt;
    private long returnDueBy;

    // Until this time, a write needs this many replicas, even if fewer are online or answer.
    private long requiredUntil;
    private int required;

    /** {@code clock} gives readings of {@link MonotonicClock}. */
    ReplicaQuorum(LongSupplier clock, boolean underSentinel) {
        this.clock = clock;
        this.underSentinel = underSentinel;
    }

    synchronized int online() {
        return online;
    }

    /** Has the next count take this many to have been online, since one may just have been promoted. */
    synchronized void expect(int replicas) {
        expected = replicas;
    }

    /** Takes a new count of the replicas that are online. */
    synchronized void counted(int replicas) {
        online = Math.max(online, expected);
        expected = 0;
        if (replicas == 0 && online > 0) {
            returnDueBy = clock.getAsLong() + WAIT_FOR_RETURN.toNanos();
        } else if (replicas < online) {
            requireAllFrom(clock.getAsLong());
        }
        online = replicas;
    }

    /** Forgets the replicas of a primary whose address now leads to its successor. */
    synchronized void reset() {
        online = 0;
        answering = ALL;
        returnDueBy = 0;
        requiredUntil = 0;
    }

    /** Returns what the next wait should ask for. */
    synchronized Demand demand() {
        long now = clock.getAsLong();
        if (online == 0) {
            return now >= returnDueBy ? Demand.NONE : demandFor(1, returnDueBy - now);
        }
        if (now < requiredUntil) {
            return demandFor(required, requiredUntil - now);
        }
        if (answering >= online) {
            return new Demand(online, Confirmation.WAIT);
        }
        return now >= nextChanceAt ? new Demand(online, CHANCE) : new Demand(answering, Confirmation.WAIT);
    }

    /** Takes the answer to a wait, and returns whether the writes that it covers are confirmed. */
    synchronized boolean accepts(Demand demand, int confirmed) {
        long now = clock.getAsLong();
        if (confirmed == 0) {
            // A chance may be too short even for the replicas that answer.
            nextChanceAt = now + BETWEEN_CHANCES.toNanos();
            return demand().replicas() == 0;
        }
        if (confirmed < Math.min(online, demand.replicas())) {
            requireAllFrom(now - demand.limit().toNanos());
            nextChanceAt = now + BETWEEN_CHANCES.toNanos();
        }
        online = Math.max(online, confirmed);
        answering = confirmed == online ? ALL : confirmed;
        return now >= requiredUntil || confirmed >= required;
    }

    /** Does nothing for a replica that has been left out already. */
    private void requireAllFrom(long missedAt) {
        if (underSentinel && answering == ALL) {
            required = online;
            requiredUntil = missedAt + SENTINEL_FAILOVER.toNanos();
        }
    }

    private static Demand demandFor(int replicas, long nanosLeft) {
        return new Demand(replicas, Durations.min(Confirmation.WAIT, Duration.ofNanos(nanosLeft)));
    }
}
