package dev.holdfast.internal.queue.schedule;

import dev.holdfast.internal.util.Durations;
import dev.holdfast.internal.util.Limits;
import java.time.Duration;
import java.time.Instant;

/** Ticks at a fixed distance from each other, in whole milliseconds. */
public record Interval(Duration length) implements Timing {
    private static final Duration SHORTEST = Duration.ofMillis(100);
    private static final Duration LONGEST = Duration.ofDays(36_525);

    public static Interval of(Duration length) {
        Limits.between("A schedule's interval", length, SHORTEST, LONGEST);
        return new Interval(Duration.ofMillis(Durations.ceilMillis(length)));
    }

    @Override
    public Instant after(Instant time) {
        return time.plus(length);
    }

    @Override
    public Instant latest(Instant tick, Instant now) {
        return tick.plus(length.multipliedBy(Duration.between(tick, now).dividedBy(length)));
    }

    @Override
    public String describe() {
        return "every " + Durations.text(length);
    }

    @Override
    public String toString() {
        return describe();
    }
}
