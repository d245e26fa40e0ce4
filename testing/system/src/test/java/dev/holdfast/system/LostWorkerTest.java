package dev.holdfast.system;

import static dev.holdfast.system.rig.Event.Type.ACKNOWLEDGED;
import static dev.holdfast.system.rig.Event.Type.INTERRUPTED;
import static dev.holdfast.system.rig.Event.Type.LEASE_LOST;
import static dev.holdfast.system.rig.Event.Type.STARTED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.system.rig.Event;
import dev.holdfast.system.rig.Rig;
import dev.holdfast.system.rig.SourceKind;
import dev.holdfast.system.rig.Task;
import dev.holdfast.system.rig.Task.Behaviour;
import dev.holdfast.system.rig.WorkerProcess;
import dev.holdfast.system.rig.WorkerSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LostWorkerTest {
    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path folder;

    @ParameterizedTest
    @EnumSource(names = {"QUEUE", "GROUP"})
    void onDefaultSettingsAKilledWorkersJobRunsAgainWithinFifteenSeconds(SourceKind kind) {
        try (Rig rig = new Rig(kind, folder)) {
            List<WorkerProcess> workers = rig.start(2, WorkerSettings.defaults());
            Task task = new Task(0, Behaviour.WAIT);
            rig.add(List.of(task));
            WorkerProcess victim = rig.awaitRunner(task);
            WorkerProcess survivor = workers.get(1 - victim.number());

            Instant killedAt = victim.kill();
            rig.openGate(0);
            Event again = survivor.await(1, ACKNOWLEDGED).events(STARTED).get(0);

            Duration delay = Duration.between(killedAt, again.at());
            System.out.printf("%s: a killed worker's job ran again after %.1f s%n", kind, delay.toMillis() / 1000.0);
            assertThat(delay).isLessThanOrEqualTo(Duration.ofSeconds(15));
            assertThat(again.attempt()).isEqualTo(1);
            rig.audit();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"QUEUE", "GROUP"})
    void workerFrozenPastItsLeaseIsRefusedAndInterruptedAndThenWorksOn(SourceKind kind) {
        try (Rig rig = new Rig(kind, folder)) {
            rig.add(Task.range(0, 2, Behaviour.WAIT));
            WorkerProcess frozen = rig.launch(WorkerSettings.defaults().lease(Duration.ofSeconds(4)))
                    .await(2, STARTED);
            frozen.freeze();
            WorkerProcess heir = rig.launch(WorkerSettings.defaults()).await(2, STARTED);
            // On waking, the old owner finds that it can finish one job, and is still in the middle of the other.
            rig.openGate(0);
            heir.await(1, ACKNOWLEDGED);

            frozen.thaw();
            frozen.await(2, LEASE_LOST);
            Rig.eventually().until(() -> frozen.tasks(INTERRUPTED).contains(1));
            assertThat(rig.active()).containsExactly(1L);

            rig.openGate(1);
            assertThat(heir.await(2, ACKNOWLEDGED).tasks(ACKNOWLEDGED)).containsExactly(0, 1);
            heir.kill();
            rig.add(List.of(new Task(2, Behaviour.WORK)));
            assertThat(frozen.await(1, ACKNOWLEDGED).tasks(ACKNOWLEDGED)).containsExactly(2);
            assertThat(rig.completed()).containsExactly(3L);
            rig.audit();
        }
    }
}
