package dev.holdfast.internal.consumer;

import dev.holdfast.internal.util.MonotonicClock;
import org.jspecify.annotations.Nullable;

/**
 * The right to run a job that is suspected of crashing its process. A JVM has one, whatever its clients and workers:
 * two suspects that each ran "alone" in one process would both be blamed for a crash.
 */
public final class SuspectPermit {
    private static final Object LOCK = new Object();

    // Guarded by LOCK.
    private static @Nullable SuspectPermit holder;
    private static long heldUntil;

    /** Takes the permit until a reading of {@link MonotonicClock}. Returns false if another has it. */
    public boolean holdUntil(long tick) {
        synchronized (LOCK) {
            if (holder != null && MonotonicClock.now() < heldUntil) {
                return false;
            }
            holder = this;
            heldUntil = tick;
            return true;
        }
    }

    /** Moves the end of the permit, if this has it. */
    public void extendTo(long tick) {
        synchronized (LOCK) {
            if (equals(holder)) {
                heldUntil = tick;
            }
        }
    }

    /** Gives the permit back, if this has it. */
    public void release() {
        synchronized (LOCK) {
            if (equals(holder)) {
                holder = null;
            }
        }
    }
}
