package dev.holdfast.system;

import static dev.holdfast.system.rig.Event.Type.ACKNOWLEDGED;
import static dev.holdfast.system.rig.Event.Type.CLOSING;
import static dev.holdfast.system.rig.Event.Type.READY;
import static dev.holdfast.system.rig.Event.Type.RELEASED;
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
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ShutdownTest {
    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path folder;

    @ParameterizedTest
    @EnumSource(names = {"QUEUE", "GROUP"})
    void sigtermLetsRunningJobsFinishAndReleasesTheRestWithNoAttemptSpent(SourceKind kind) {
        // The lease outlasts the test, so a job that was not released would never run again.
        WorkerSettings settings = WorkerSettings.defaults()
                .concurrency(4)
                .lease(Duration.ofMinutes(10))
                .shutdownGrace(Duration.ofSeconds(6));
        try (Rig rig = new Rig(kind, folder)) {
            rig.add(Task.range(0, 4, Behaviour.WAIT));
            rig.add(Task.range(4, 6, Behaviour.WORK));
            WorkerProcess stopped = rig.launch(settings).await(1, READY).await(4, STARTED);

            stopped.terminate();
            stopped.await(1, CLOSING);
            rig.openGate(0);
            rig.openGate(1);
            stopped.awaitExit();

            assertThat(stopped.tasks(STARTED)).containsExactlyInAnyOrder(0, 1, 2, 3);
            assertThat(stopped.tasks(ACKNOWLEDGED)).containsExactlyInAnyOrder(0, 1);
            assertThat(stopped.tasks(RELEASED)).containsExactlyInAnyOrder(2, 3);
            assertThat(rig.active()).containsExactly(0L);

            rig.openGate(2);
            rig.openGate(3);
            WorkerProcess next = rig.launch(settings).await(4, ACKNOWLEDGED);
            assertThat(next.tasks(STARTED)).containsExactlyInAnyOrder(2, 3, 4, 5);
            assertThat(next.events(STARTED)).extracting(Event::attempt).containsOnly(1);
            assertThat(rig.completed()).containsExactly(6L);
            rig.audit();
        }
    }
}
