/** Schedules: when they tick, how they are stored, and the pass that turns due ticks into jobs. */
@NullMarked
package dev.holdfast.internal.queue.schedule;

import org.jspecify.annotations.NullMarked;
