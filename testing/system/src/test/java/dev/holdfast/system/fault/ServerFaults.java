package dev.holdfast.system.fault;

import dev.holdfast.system.rig.Answer;
import dev.holdfast.system.rig.Event;
import dev.holdfast.system.rig.Producers;
import dev.holdfast.system.rig.Rig;
import dev.holdfast.system.rig.SourceKind;
import dev.holdfast.system.rig.Task;
import dev.holdfast.system.rig.WorkerProcess;

/** Faults after which the same servers are the primaries. None of them may cause a repeat. */
final class ServerFaults {
    private ServerFaults() {}

    /** SIGKILL, and a start from the append-only file. */
    static void restart(FaultContext scene) {
        scene.strike(new AllowedRepeats.None(), scene.targetPrimary()::restart);
        scene.rig().deployment().awaitHealthy();
    }

    static void flushScripts(FaultContext scene) {
        scene.strike(new AllowedRepeats.None(), () -> callPrimaries(scene, "SCRIPT", "FLUSH"));
    }

    /** No memory at all, until every producer has been refused and the workers have shown that they still complete. */
    static void fillMemory(FaultContext scene) {
        Rig rig = scene.rig();
        scene.strike(new AllowedRepeats.None(), () -> callPrimaries(scene, "CONFIG", "SET", "maxmemory", "1"));
        rig.setup().kinds().forEach(kind -> awaitRefusal(rig.producers(), kind));
        for (Task task : scene.held()) {
            WorkerProcess runner = rig.awaitRunner(task);
            Rig.eventually()
                    .alias("the completion of " + task + " on a full server")
                    .until(() -> runner.tasks(Event.Type.ACKNOWLEDGED).contains(task.number()));
        }
        callPrimaries(scene, "CONFIG", "SET", "maxmemory", "0");
    }

    private static void awaitRefusal(Producers producers, SourceKind kind) {
        int before = producers.count(kind, Answer.REFUSED);
        Rig.eventually()
                .alias("a full server's refusal of " + kind)
                .until(() -> producers.count(kind, Answer.REFUSED) > before);
    }

    private static void callPrimaries(FaultContext scene, String... command) {
        scene.rig().deployment().primaries().forEach(primary -> primary.call(command));
    }
}
