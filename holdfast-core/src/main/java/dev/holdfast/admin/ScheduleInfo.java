package dev.holdfast.admin;

import dev.holdfast.Schedule;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;

/** A stored schedule, as it was at one instant. */
public final class ScheduleInfo {
    private final String name;
    private final Schedule schedule;
    private final byte[] payload;
    private final Instant nextRun;
    private final Optional<Instant> lastRun;
    private final Optional<String> lastJobId;

    /** Creates a snapshot. */
    public ScheduleInfo(
            String name,
            Schedule schedule,
            byte[] payload,
            Instant nextRun,
            Optional<Instant> lastRun,
            Optional<String> lastJobId) {
        this.name = name;
        this.schedule = schedule;
        this.payload = payload.clone();
        this.nextRun = nextRun;
        this.lastRun = lastRun;
        this.lastJobId = lastJobId;
    }

    /** Returns the name. */
    public String name() {
        return name;
    }

    /** Returns when it ticks, and its policies. */
    public Schedule schedule() {
        return schedule;
    }

    /** Returns the stored bytes that each job gets. */
    public byte[] payload() {
        return payload.clone();
    }

    /** Returns the first tick that has not been dealt with. It is in the past while the queue has no consumer. */
    public Instant nextRun() {
        return nextRun;
    }

    /** Returns {@link #nextRun()} and the ticks after it. The stream has no end, so limit it. */
    public Stream<Instant> nextRuns() {
        return Stream.iterate(
                nextRun, tick -> schedule.ticksAfter(tick).findFirst().orElseThrow());
    }

    /** Returns the latest tick that made a job. */
    public Optional<Instant> lastRun() {
        return lastRun;
    }

    /** Returns the id of the job that {@link #lastRun()} made. */
    public Optional<String> lastJobId() {
        return lastJobId;
    }

    @Override
    public String toString() {
        return "%s: %s, next at %s".formatted(name, schedule, nextRun);
    }
}
