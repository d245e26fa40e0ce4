package dev.holdfast.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.system.rig.Rig;
import dev.holdfast.system.rig.SourceKind;
import dev.holdfast.system.rig.Task;
import dev.holdfast.system.rig.Task.Behaviour;
import dev.holdfast.system.rig.WorkerSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@link PoisonTest} at full size, on the default lease. It takes minutes, so its name keeps it out of the build. */
class SuspectsRun {
    private static final int JOBS = 2_000;
    private static final int POISON = 1_234;
    private static final WorkerSettings SETTINGS =
            WorkerSettings.defaults().concurrency(JOBS).workTime(Duration.ofSeconds(1));

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path folder;

    @ParameterizedTest
    @EnumSource(names = {"QUEUE", "GROUP"})
    void afterThreeKillsAllJobsFinish(SourceKind kind) {
        try (Rig rig = new Rig(kind, folder)) {
            rig.add(Task.range(0, JOBS, Behaviour.WORK));
            killThreeTimes(rig, kind);
            Instant killedAt = Instant.now();

            int crashes = PoisonTest.restartUntilDrained(rig, SETTINGS);

            long millis = Duration.between(killedAt, Instant.now()).toMillis();
            System.out.printf("%s: %d jobs finished %.1f s after the third kill%n", kind, JOBS, millis / 1e3);
            assertThat(crashes).isZero();
            assertThat(rig.completed()).containsExactly((long) JOBS);
            rig.audit();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"QUEUE", "GROUP"})
    void afterThreeKillsOnlyThePoisonDies(SourceKind kind) {
        try (Rig rig = new Rig(kind, folder)) {
            rig.add(Task.range(0, POISON, Behaviour.WORK));
            rig.add(List.of(new Task(POISON, Behaviour.HALT_AT_GATE)));
            rig.add(Task.range(POISON + 1, JOBS, Behaviour.WORK));
            killThreeTimes(rig, kind);
            rig.openGate(POISON);

            int crashes = PoisonTest.restartUntilDrained(rig, SETTINGS);

            System.out.printf("%s: one job among %d was stopped after %d more crashes%n", kind, JOBS, crashes);
            assertThat(crashes).isLessThanOrEqualTo(15);
            assertThat(rig.completed()).containsExactly(JOBS - 1L);
            assertThat(rig.source().deadLetters().list(2)).singleElement().satisfies(letter -> {
                assertThat(letter.payload()).asString(UTF_8).startsWith(POISON + ":");
                assertThat(letter.attempts()).isZero();
            });
            rig.audit();
        }
    }

    /** A group's recovered entries get only half of the slots. */
    private static void killThreeTimes(Rig rig, SourceKind kind) {
        PoisonTest.killThreeTimes(rig, SETTINGS, kind == SourceKind.GROUP ? JOBS / 2 : JOBS);
    }
}
