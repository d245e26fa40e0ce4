package dev.holdfast.internal.queue.schedule;

import dev.holdfast.Schedule;
import java.time.Instant;

/** Where a schedule's ticks fall. It reads no clock, so every client finds the same ones. */
public sealed interface Timing permits Cron, Interval {

    static Timing of(Schedule schedule) {
        return schedule.cron()
                .<Timing>map(expression -> Cron.parse(expression).in(schedule.zone()))
                .orElseGet(() -> Interval.of(schedule.every().orElseThrow()));
    }

    /** Returns the tick that follows a tick, or the moment at which the schedule was put. */
    Instant after(Instant time);

    /** Returns the latest tick up to {@code now}, given one that is no later, without visiting those in between. */
    Instant latest(Instant tick, Instant now);

    /** Says when the ticks fall, as an English phrase that starts in lower case. */
    String describe();
}
