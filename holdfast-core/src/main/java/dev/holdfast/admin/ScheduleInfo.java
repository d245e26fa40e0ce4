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
    private final boolean declared;
    private final Optional<Instant> removedAt;

    /** Creates a snapshot. */
    public ScheduleInfo(
            String name,
            Schedule schedule,
            byte[] payload,
            Instant nextRun,
            Optional<Instant> lastRun,
            Optional<String> lastJobId,
            boolean declared,
            Optional<Instant> removedAt) {
        this.name = name;
        this.schedule = schedule;
        this.payload = payload.clone();
        this.nextRun = nextRun;
        this.lastRun = lastRun;
        this.lastJobId = lastJobId;
        this.declared = declared;
        this.removedAt = removedAt;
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

    /**
     * Returns the first tick that has not been dealt with. It is in the past while the queue has no consumer. For a
     * {@linkplain #isSuspended() suspended} schedule, it is where the schedule would resume.
     */
    public Instant nextRun() {
        return nextRun;
    }

    /** Returns {@link #nextRun()} and the ticks after it, without end, so limit it. A suspended schedule has none. */
    public Stream<Instant> nextRuns() {
        return Stream.iterate(
                nextRun,
                tick -> !isSuspended(),
                tick -> schedule.ticksAfter(tick).findFirst().orElseThrow());
    }

    /** Returns the latest tick that made a job. */
    public Optional<Instant> lastRun() {
        return lastRun;
    }

    /** Returns the id of the job that {@link #lastRun()} made. */
    public Optional<String> lastJobId() {
        return lastJobId;
    }

    /** Returns whether a Spring application declared it, so that it fires only while such a process is alive. */
    public boolean isDeclared() {
        return declared;
    }

    /** Returns whether it is a declared schedule that no live process declares, and so makes no jobs. */
    public boolean isSuspended() {
        return removedAt.isPresent();
    }

    /** Returns when a suspended schedule is removed, unless a process declares it again before. */
    public Optional<Instant> removedAt() {
        return removedAt;
    }

    @Override
    public String toString() {
        return "%s: %s, %s".formatted(name, schedule, isSuspended() ? "suspended" : "next at " + nextRun);
    }
}
