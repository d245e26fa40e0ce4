package dev.holdfast.internal.queue.schedule;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A cron expression in a time zone. It turns the wall-clock times that the expression matches into instants. */
public final class Cron implements Timing {
    public static final ZoneId UTC = ZoneId.of("UTC");

    private final CronPattern pattern;
    private final ZoneId zone;

    private Cron(CronPattern pattern, ZoneId zone) {
        this.pattern = pattern;
        this.zone = zone;
    }

    /** Reads an expression by Holdfast's own rules, whatever other schedulers make of it. */
    public static Cron parse(String expression) {
        CronPattern pattern = new CronPattern(expression);
        if (!pattern.everMatches()) {
            throw pattern.text().refusal("never fires, since no date matches its days and months.");
        }
        return new Cron(pattern, UTC);
    }

    /** As {@link #parse}, but refuses an expression to which Spring or Quartz gives another meaning. */
    public static Cron parseUnambiguous(String expression) {
        Cron cron = parse(expression);
        CronAmbiguity.check(cron.pattern.text());
        return cron;
    }

    /** UTC has several names, and a change between them must not count as a change of schedule. */
    public Cron in(ZoneId other) {
        return new Cron(pattern, other.normalized().equals(ZoneOffset.UTC) ? UTC : other);
    }

    public String expression() {
        return pattern.text().expression();
    }

    public ZoneId zone() {
        return zone;
    }

    /** Searches one stretch of constant offset at a time, since within one the wall clock is as good as real time. */
    @Override
    public Instant after(Instant time) {
        ZoneRules rules = zone.getRules();
        ZoneOffset offset = rules.getOffset(time);
        LocalDateTime from = LocalDateTime.ofInstant(time.truncatedTo(ChronoUnit.SECONDS), offset)
                .plusSeconds(1);
        ZoneOffsetTransition began = rules.previousTransition(time.plusNanos(1));
        if (began != null && from.isBefore(resumesAt(began))) {
            from = resumesAt(began);
        }
        ZoneOffsetTransition ends = rules.nextTransition(time);
        while (true) {
            LocalDateTime match = pattern.firstFrom(from).orElseThrow();
            if (ends == null || match.isBefore(ends.getDateTimeBefore())) {
                return match.toInstant(offset);
            }
            if (match.isBefore(ends.getDateTimeAfter()) && makesUpFor(ends)) {
                return ends.getInstant();
            }
            from = resumesAt(ends);
            offset = ends.getOffsetAfter();
            ends = rules.nextTransition(ends.getInstant());
        }
    }

    /** Returns the first wall-clock time that may fire after a change. A fixed time has had its turn in an overlap. */
    private LocalDateTime resumesAt(ZoneOffsetTransition change) {
        boolean fixedTimes = !pattern.isHourly() && !pattern.hasWildMinutes();
        return change.isOverlap() && fixedTimes ? change.getDateTimeBefore() : change.getDateTimeAfter();
    }

    /** Returns whether a time in a gap fires at its end. An hourly pattern loses nothing to a gap of whole hours. */
    private boolean makesUpFor(ZoneOffsetTransition gap) {
        return !pattern.isHourly() || gap.getDuration().toMinutesPart() != 0;
    }

    @Override
    public Instant latest(Instant tick, Instant now) {
        // `low` is a tick, and there is none between `high` and now.
        Instant low = tick;
        Instant high = now;
        while (!after(low).isAfter(now)) {
            Instant middle = low.plus(Duration.between(low, high).dividedBy(2));
            Instant next = after(middle);
            if (next.isAfter(now)) {
                high = middle;
            } else {
                low = next;
            }
        }
        return low;
    }

    @Override
    public String describe() {
        return CronWords.of(pattern.text(), CronDialect.HOLDFAST.days(pattern.text()));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Cron that && expression().equals(that.expression()) && zone.equals(that.zone);
    }

    @Override
    public int hashCode() {
        return Objects.hash(expression(), zone);
    }

    @Override
    public String toString() {
        return expression() + " (" + zone.getId() + ")";
    }
}
