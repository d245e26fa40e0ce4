package dev.holdfast;

import static java.util.Objects.requireNonNull;

import dev.holdfast.internal.queue.schedule.Cron;
import dev.holdfast.internal.queue.schedule.Interval;
import dev.holdfast.internal.queue.schedule.Timing;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * When a recurring job is made. It is immutable, and each method refuses a bad value with an {@link
 * IllegalArgumentException}.
 *
 * @see Schedules
 */
public final class Schedule {

    /** What becomes of the ticks that pass while no job can be made, because no worker runs or the queue is full. */
    public enum Missed {
        /** They make one job between them, for the latest. */
        ONE,
        /** Each makes its job, oldest first. */
        ALL,
        /** They make none. A single tick that is less than 10 seconds late has not been missed. */
        SKIP
    }

    /** What a tick does while the schedule's last job is still waiting or running. */
    public enum Overlap {
        /** It makes its job. Give the jobs an order key if they must run one after another. */
        ALLOW,
        /** It makes none. */
        SKIP
    }

    private final Timing timing;
    private final Missed missed;
    private final Overlap overlap;

    private Schedule(Timing timing, Missed missed, Overlap overlap) {
        this.timing = timing;
        this.missed = missed;
        this.overlap = overlap;
    }

    /**
     * Returns a schedule that follows a cron expression in UTC. The expression has 5 fields, or 6 with seconds first,
     * or is a shorthand such as {@code @daily}. Sunday is 0 or 7. One that is malformed or never fires is refused. So
     * is one with seconds that Spring or Quartz reads differently; the message gives each meaning and how to write it.
     */
    public static Schedule cron(String expression) {
        return new Schedule(Cron.parseUnambiguous(expression), Missed.ONE, Overlap.ALLOW);
    }

    /**
     * As {@link #cron(String)}, for copying the {@linkplain #cron() expression} of a schedule that Holdfast has stored.
     * It keeps the meaning that it has in Holdfast, whatever Spring or Quartz would make of it.
     */
    public static Schedule storedCron(String expression) {
        return new Schedule(Cron.parse(expression), Missed.ONE, Overlap.ALLOW);
    }

    /** Returns the cron expression, if this schedule has one. */
    public Optional<String> cron() {
        return timing instanceof Cron cron ? Optional.of(cron.expression()) : Optional.empty();
    }

    /**
     * Returns a schedule that ticks at a fixed interval of at least 100 ms, first one interval after it is put. The
     * ticks do not drift, however late or long the jobs run.
     */
    public static Schedule every(Duration interval) {
        return new Schedule(Interval.of(interval), Missed.ONE, Overlap.ALLOW);
    }

    /** Returns the interval, if this schedule has one. */
    public Optional<Duration> every() {
        return timing instanceof Interval interval ? Optional.of(interval.length()) : Optional.empty();
    }

    /**
     * Reads the cron expression in a time zone. A fixed time that the clocks skip fires when the gap ends, and one that
     * they repeat fires the first time only. An hourly expression keeps firing each real hour. An interval has no zone,
     * so it refuses one.
     */
    public Schedule zone(ZoneId zone) {
        if (!(timing instanceof Cron cron)) {
            throw new IllegalArgumentException(
                    "A fixed interval has no time zone. Drop the zone, or use a cron expression for a time of day.");
        }
        return new Schedule(cron.in(requireNonNull(zone, "zone")), missed, overlap);
    }

    /** Returns the time zone; UTC unless one is set. */
    public ZoneId zone() {
        return timing instanceof Cron cron ? cron.zone() : Cron.UTC;
    }

    /** Sets what becomes of missed ticks. */
    public Schedule missed(Missed missed) {
        return new Schedule(timing, requireNonNull(missed, "missed"), overlap);
    }

    /** Returns what becomes of missed ticks; {@link Missed#ONE} unless set. */
    public Missed missed() {
        return missed;
    }

    /** Sets what a tick does while the last job is unfinished. */
    public Schedule overlap(Overlap overlap) {
        return new Schedule(timing, missed, requireNonNull(overlap, "overlap"));
    }

    /** Returns what a tick does while the last job is unfinished; {@link Overlap#ALLOW} unless set. */
    public Overlap overlap() {
        return overlap;
    }

    /**
     * Returns the ticks that would follow if the schedule were put at {@code time}. It needs no Redis. The stream has
     * no end, so {@linkplain Stream#limit limit} it.
     */
    public Stream<Instant> ticksAfter(Instant time) {
        return Stream.iterate(timing.after(requireNonNull(time, "time")), timing::after);
    }

    /**
     * Says in English when the schedule ticks, such as {@code At 09:00 on the first Monday of the month}. Times are
     * those of {@link #zone()}. The text is for people, and its wording may change.
     */
    public String describe() {
        String phrase = timing.describe();
        return Character.toUpperCase(phrase.charAt(0)) + phrase.substring(1);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Schedule that
                && timing.equals(that.timing)
                && missed == that.missed
                && overlap == that.overlap;
    }

    @Override
    public int hashCode() {
        return Objects.hash(timing, missed, overlap);
    }

    /** Returns text such as {@code every 10s} or {@code 0 9 * * MON (Europe/Berlin)}. */
    @Override
    public String toString() {
        return timing.toString();
    }
}
