package dev.holdfast.internal.worker;

import java.time.Duration;

/** One of a worker's duties. A {@link Loop} gives it a thread. */
interface Role {

    /** Makes one pass without blocking, and returns how long to wait before the next. */
    Duration runOnce();

    /**
     * Rebuilds whatever an Error may have left half changed. Returns false if it cannot yet, and is then asked again
     * before any other pass.
     */
    default boolean recover() {
        return true;
    }
}
