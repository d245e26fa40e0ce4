package dev.holdfast.internal.worker;

import java.time.Duration;

/** One of a worker's duties. A {@link Loop} gives it a thread. */
interface Role {

    /** Makes one pass without blocking, and returns how long to wait before the next. */
    Duration runOnce();
}
