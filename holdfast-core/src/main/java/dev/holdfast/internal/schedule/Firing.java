package dev.holdfast.internal.schedule;

import dev.holdfast.Schedule;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * One step of a schedule that is due.
 *
 * @param ticks those that are to make a job, oldest first
 * @param next the schedule's next tick after this step
 */
record Firing(List<Instant> ticks, Instant next) {
    private static final int MOST_TICKS = 100;
    private static final Duration MISSED_AFTER = Duration.ofSeconds(10);

    /** Applies the policy for missed ticks to those from {@code first} to {@code now}, which is on Redis' clock. */
    static Firing of(Schedule schedule, Instant first, Instant now) {
        Timing timing = Timing.of(schedule);
        if (schedule.missed() == Schedule.Missed.ALL) {
            List<Instant> ticks = Stream.iterate(first, tick -> !tick.isAfter(now), timing::after)
                    .limit(MOST_TICKS)
                    .toList();
            return new Firing(ticks, timing.after(ticks.get(ticks.size() - 1)));
        }
        Instant latest = timing.latest(first, now);
        boolean onTime = latest.equals(first) && now.isBefore(first.plus(MISSED_AFTER));
        boolean fires = onTime || schedule.missed() == Schedule.Missed.ONE;
        return new Firing(fires ? List.of(latest) : List.of(), timing.after(latest));
    }
}
