package dev.holdfast.queue.schedule;

import dev.holdfast.Schedule;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A cron expression in UTC, as one scheduler runs it. */
interface NextTick {

    Optional<Instant> after(Instant time);

    static NextTick of(Schedule schedule) {
        return time -> schedule.ticksAfter(time).findFirst();
    }

    /** Returns the next three ticks, which try the times of day, and then the first on each of some more days. */
    default List<Instant> sample(Instant from, int days) {
        List<Instant> ticks = new ArrayList<>();
        Optional<Instant> tick = after(from);
        while (tick.isPresent() && ticks.size() < 3 + days) {
            ticks.add(tick.get());
            tick = after(ticks.size() < 3 ? tick.get() : lastSecondOfDay(tick.get()));
        }
        return ticks;
    }

    static Instant lastSecondOfDay(Instant time) {
        return time.truncatedTo(ChronoUnit.DAYS).plus(Duration.ofDays(1)).minusSeconds(1);
    }
}
