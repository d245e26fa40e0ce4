package dev.holdfast.internal.consumer;

import dev.holdfast.internal.util.MonotonicClock;
import org.jspecify.annotations.Nullable;

/**
 * The right to run a job that is suspected of crashing its process. A JVM has one, whatever its clients and workers:
 * two suspects that each ran "alone" in one process would both be blamed for a crash.
 */
public final class SuspectPermit {
    public static final SuspectPermit OF_THIS_JVM = new SuspectPermit();

    private @Nullable Object holder;
    private long heldUntil;

    /** Takes the permit until a reading of {@link MonotonicClock}. Returns false if another has it. */
    public synchronized boolean tryHold(Object taker, long now, long until) {
        if (holder != null && now < heldUntil) {
            return false;
        }
        holder = taker;
        heldUntil = until;
        return true;
    }

    /** Moves the end of the permit, if {@code taker} has it. */
    synchronized void extend(Object taker, long until) {
        if (taker.equals(holder)) {
            heldUntil = until;
        }
    }

    /** Gives the permit back, if {@code taker} has it. */
    public synchronized void release(Object taker) {
        if (taker.equals(holder)) {
            holder = null;
        }
    }
}
