package dev.holdfast.system.rig;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/**
 * One time that a handler was given a task, and how far it got.
 *
 * @param acknowledgedAt when the worker heard that Redis had accepted this run's completion
 */
public record Run(
        int worker,
        int task,
        long fence,
        Instant startedAt,
        Optional<Instant> finishedAt,
        Optional<Instant> failedAt,
        Optional<Instant> acknowledgedAt) {

    /** Returns when Redis gave the task out. A queue's fence is that time, in microseconds. */
    public Instant claimedAt() {
        return Instant.EPOCH.plus(fence, ChronoUnit.MICROS);
    }

    /** Returns when the handler finished or failed. */
    public Optional<Instant> endedAt() {
        return finishedAt.or(() -> failedAt);
    }

    /** Returns when the run was done. A worker that is killed may never hear of a completion that Redis accepted. */
    public Optional<Instant> doneAt() {
        return acknowledgedAt.or(() -> finishedAt);
    }
}
