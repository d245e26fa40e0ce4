package dev.holdfast.system.fault;

import dev.holdfast.system.rig.Rig;
import dev.holdfast.system.rig.SourceKind;
import dev.holdfast.system.rig.Task;
import dev.holdfast.system.rig.WorkerProcess;
import dev.holdfast.system.rig.WorkerSettings;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * One fault, and the tasks around it.
 *
 * @param tasks the least that each kind of source accepts
 * @param lead how many of them come before the ones that are held
 * @param aim picks the kind of source that the fault aims at
 * @param seed decides what the fault itself chooses
 */
record Round(Fault fault, int tasks, int lead, int aim, long seed) {
    /** These keep the workers busy when the fault strikes. They are few, since new tasks wait behind them. */
    private static final int MOST_BEHIND_THE_HELD = 2_000;

    /** A fault of several seconds sees some hundred batches, which then are a fraction of the round. */
    private static final int BATCHES_IN_A_ROUND = 2_000;

    Incident play(Rig rig, WorkerSettings settings) {
        List<SourceKind> kinds = rig.setup().kinds();
        try (Traffic traffic = new Traffic(rig)) {
            traffic.add(lead);
            Map<SourceKind, Task> held = addHeldTasks(rig);
            traffic.add(Math.min(tasks / 4, MOST_BEHIND_THE_HELD));
            FaultContext scene = new FaultContext(rig, settings, new Random(seed), held, kinds.get(aim % kinds.size()));
            held.values().forEach(rig::awaitRunner);

            if (fault.writesAlone()) {
                fault.play(scene);
            } else {
                traffic.during(1 + tasks / BATCHES_IN_A_ROUND, () -> fault.play(scene));
            }

            int firstTaskAfter = rig.producers().nextNumber();
            traffic.fillTo(tasks);
            kinds.forEach(kind -> callTheRoll(rig, kind, settings.slots()));
            return new Incident(scene.strike(), scene.held(), firstTaskAfter, FaultContext.now());
        }
    }

    /** Returns the fewest tasks that cannot all be held without every worker. */
    static int rollSize(int workers, int slots) {
        return (workers - 1) * slots + 1;
    }

    private static Map<SourceKind, Task> addHeldTasks(Rig rig) {
        Map<SourceKind, Task> held = new EnumMap<>(SourceKind.class);
        for (SourceKind kind : rig.setup().kinds()) {
            List<Task> one = rig.producers().newTasks(1, Task.Behaviour.WAIT_IN_LINE);
            rig.add(kind, one);
            held.put(kind, one.get(0));
        }
        return held;
    }

    /**
     * Fails unless every worker serves this kind again, before the next fault can shake a stuck one loose. It holds one
     * task more than the others have slots for, so no worker can hide behind them.
     */
    private void callTheRoll(Rig rig, SourceKind kind, int slots) {
        List<WorkerProcess> crew = rig.crew();
        List<Task> roll = rig.producers().newTasks(rollSize(crew.size(), slots), Task.Behaviour.WAIT);
        rig.add(kind, roll);
        for (WorkerProcess worker : crew) {
            Rig.eventually()
                    .alias("worker " + worker.number() + " to serve " + kind + " again after " + fault)
                    .until(() -> worker.countStarted(roll) > 0);
        }
        if (kind == SourceKind.FLOW) {
            // Its maxActive is the size of the roll, so this shows that the fault has cost it no place.
            roll.forEach(rig::awaitRunner);
        }
        roll.forEach(task -> rig.openGate(task.number()));
    }
}
