package dev.holdfast.internal.util;

/** Lets one call be under way at a time. A plain flag would stay set for good if an Error lost the call's end. */
public final class OneAtATime {
    private boolean underWay;
    private long startedAt;

    /** Returns false if another call is under way. */
    public synchronized boolean tryStart() {
        if (underWay && !Errors.mayHaveLost(startedAt)) {
            return false;
        }
        startedAt = MonotonicClock.now();
        underWay = true;
        return true;
    }

    public synchronized void end() {
        underWay = false;
    }
}
