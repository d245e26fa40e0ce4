package dev.holdfast.system.rig;

import java.time.Instant;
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
        Optional<Instant> acknowledgedAt) {

    /** Returns when the run was done. A worker that is killed may never hear of a completion that Redis accepted. */
    public Optional<Instant> doneAt() {
        return acknowledgedAt.or(() -> finishedAt);
    }
}
