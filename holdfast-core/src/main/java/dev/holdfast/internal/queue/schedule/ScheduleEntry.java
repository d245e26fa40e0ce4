package dev.holdfast.internal.queue.schedule;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfast.HoldfastException;
import dev.holdfast.Schedule;
import dev.holdfast.admin.ScheduleInfo;
import dev.holdfast.internal.util.Json;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Optional;

/** What is stored of a schedule, apart from its template. */
final class ScheduleEntry {
    private final String name;
    private final String stored;
    private final Json fields;

    ScheduleEntry(String name, String stored) {
        this.name = name;
        this.stored = stored;
        this.fields = Json.parse(stored.getBytes(UTF_8));
    }

    /** Returns the entry of a schedule that starts now, as {@code put.lua} takes it. */
    static Json write(Schedule schedule, JobTemplate template, Instant now) {
        return new Json()
                .put("cron", schedule.cron().orElse(null))
                .put("zone", schedule.cron().isPresent() ? schedule.zone().getId() : null)
                .put("every", schedule.every().orElse(null))
                .put("missed", schedule.missed())
                .put("overlap", schedule.overlap())
                .put("options", template.options().toString())
                .put("payloadAt", template.payloadAt())
                .put("next", schedule.ticksAfter(now).findFirst().orElseThrow().toEpochMilli());
    }

    String name() {
        return name;
    }

    String stored() {
        return stored;
    }

    /** Returns a number that is higher after each put. */
    long version() {
        return Long.parseLong(text("version"));
    }

    Instant next() {
        return Instant.ofEpochMilli(fields.number("next", 0));
    }

    /** Returns when a consumer last moved the schedule on. */
    Optional<Instant> firedAt() {
        return time("firedAt");
    }

    /** Returns whether it is a declared schedule whose time is up. It is as good as removed, and will be when due. */
    boolean isExpired(Instant now) {
        return removedAt().filter(time -> !time.isAfter(now)).isPresent();
    }

    private Optional<Instant> removedAt() {
        return time("declaredUntil").map(end -> end.plusMillis(fields.number("keepFor", 0)));
    }

    /** Fails if another version of Holdfast or of Java wrote what this one does not know, such as a new time zone. */
    Schedule schedule() {
        try {
            Schedule timed = fields.has("cron")
                    ? Schedule.storedCron(text("cron")).zone(ZoneId.of(text("zone")))
                    : Schedule.every(Duration.ofMillis(fields.number("every", 0)));
            return timed.missed(Schedule.Missed.valueOf(text("missed")))
                    .overlap(Schedule.Overlap.valueOf(text("overlap")));
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new HoldfastException(
                    "This process cannot read the schedule '%s' (%s). Upgrade Holdfast or Java, or put it again."
                            .formatted(name, e.getMessage()),
                    e);
        }
    }

    ScheduleInfo toInfo(byte[] template, Instant now) {
        boolean lapsed = time("declaredUntil").filter(end -> !end.isAfter(now)).isPresent();
        int payloadAt = (int) Math.min(fields.number("payloadAt", 0), template.length);
        return new ScheduleInfo(
                name,
                schedule(),
                Arrays.copyOfRange(template, payloadAt, template.length),
                next(),
                time("lastRun"),
                Optional.ofNullable(fields.text("lastJob")),
                fields.has("declaredUntil"),
                removedAt().filter(time -> lapsed));
    }

    private Optional<Instant> time(String field) {
        return fields.has(field) ? Optional.of(Instant.ofEpochMilli(fields.number(field, 0))) : Optional.empty();
    }

    private String text(String field) {
        return String.valueOf(fields.text(field));
    }
}
