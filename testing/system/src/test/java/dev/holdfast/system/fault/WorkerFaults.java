package dev.holdfast.system.fault;

import dev.holdfast.system.rig.Rig;
import dev.holdfast.system.rig.WorkerProcess;
import java.util.List;

/** Faults of the worker that is running the target. */
final class WorkerFaults {
    private WorkerFaults() {}

    /** SIGKILL, and a new process in its place. */
    static void kill(FaultContext scene) {
        WorkerProcess victim = scene.rig().awaitRunner(scene.target());
        scene.strike(new AllowedRepeats.LostOwner(victim.number()), victim::kill);
        scene.rig().start(1, scene.settings());
    }

    /**
     * SIGSTOP until another worker has the target. The victim then wakes with a result that it no longer may settle.
     */
    static void freeze(FaultContext scene) {
        WorkerProcess victim = scene.rig().awaitRunner(scene.target());
        scene.strike(new AllowedRepeats.LostOwner(victim.number()), victim::freeze);
        Rig.eventually()
                .alias("the rescue of " + scene.target() + " from a frozen worker")
                .until(() -> scene.rig().crew().stream()
                        .anyMatch(other -> !other.equals(victim) && other.countStarted(List.of(scene.target())) > 0));
        victim.thaw();
    }
}
