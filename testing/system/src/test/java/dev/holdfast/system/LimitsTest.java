package dev.holdfast.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.JobQueue;
import dev.holdfast.QueueOptions;
import dev.holdfast.system.rig.Lines;
import dev.holdfast.system.rig.Rig;
import dev.holdfast.system.rig.Run;
import dev.holdfast.system.rig.Runs;
import dev.holdfast.system.rig.SourceKind;
import dev.holdfast.system.rig.Tally;
import dev.holdfast.system.rig.Task;
import dev.holdfast.system.rig.Task.Behaviour;
import dev.holdfast.system.rig.WorkerProcess;
import dev.holdfast.system.rig.WorkerSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** The limits of a queue, over four worker processes. */
class LimitsTest {
    private static final int WORKERS = 4;
    private static final int RATE = 100;
    private static final Duration SECOND = Duration.ofSeconds(1);

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path folder;

    @Test
    void workersClaimNoMoreThanTheRateInAnySecondAndNinetyPercentOfItOverall() {
        try (Rig rig = new Rig(SourceKind.QUEUE, folder)) {
            JobQueue<String> queue = rig.queue(SourceKind.QUEUE);
            queue.configure(QueueOptions.defaults().rateLimit(RATE, SECOND));
            rig.start(WORKERS, WorkerSettings.defaults());
            rig.add(Task.range(0, 200 * RATE, Behaviour.WORK));

            // A machine that stalls only puts this off, whereas workers that sleep too long never get there.
            double overall = Rig.eventually()
                    .pollInterval(Duration.ofMillis(500))
                    .alias("ten seconds at 90% of the limit")
                    .until(() -> rateOfLatest(10 * RATE, rig.tallies().get(0).runs()), rate -> rate >= 0.9 * RATE);
            queue.purge();
            rig.awaitDrained();

            List<Run> runs = rig.tallies().get(0).runs();
            int most = Runs.mostClaimedWithin(SECOND, runs);
            System.out.printf(
                    "Under %d a second: at most %d in a second, and %.1f a second over the last 1000 of %d claims%n",
                    RATE, most, overall, runs.size());
            assertThat(most).isLessThanOrEqualTo(RATE);
            assertThat(runs.stream().map(Run::worker).distinct()).hasSizeGreaterThan(1);
            rig.audit();
        }
    }

    @Test
    void maxActiveIsNeverExceededAndAKilledWorkersPlacesAndKeysComeBackWithTheRescue() {
        int limit = 5;
        WorkerSettings settings =
                WorkerSettings.defaults().lease(Duration.ofSeconds(6)).workTime(Duration.ofMillis(5));
        try (Rig rig = new Rig(SourceKind.ORDERED, folder)) {
            rig.queue(SourceKind.ORDERED).configure(QueueOptions.defaults().maxActive(limit));
            rig.start(WORKERS, settings);
            rig.add(rig.producers().newTasks(Lines.KEYS, Behaviour.WORK));
            rig.awaitDrained();
            // These take every place, and each has a task behind it.
            List<Task> held = rig.producers().newTasks(limit, Behaviour.WAIT_IN_LINE);
            rig.add(held);
            held.forEach(rig::awaitRunner);
            rig.add(rig.producers().newTasks(Lines.KEYS, Behaviour.WORK));

            WorkerProcess victim = rig.awaitRunner(held.get(0));
            Instant killedAt = victim.kill();
            held.forEach(rig::awaitRunner);
            assertThat(rig.active()).containsExactly((long) limit);
            held.forEach(task -> rig.openGate(task.number()));
            rig.awaitDrained();

            Tally tally = rig.tallies().get(0);
            assertThat(Runs.mostAtOnce(tally.runs(), run -> run.endedAt().or(() -> Optional.of(killedAt))))
                    .isEqualTo(limit);
            assertThat(tally.lost()).isEmpty();
            assertThat(tally.disorders()).isEmpty();
            assertThat(tally.repeats())
                    .isNotEmpty()
                    .allMatch(repeat -> repeat.first().worker() == victim.number());
            rig.audit();
        }
    }

    /** Returns claims a second. It leaves out the first second's worth, which may be claimed all at once. */
    private static double rateOfLatest(int claims, List<Run> runs) {
        if (runs.size() < RATE + claims) {
            return 0;
        }
        int last = runs.size() - 1;
        Duration time = Duration.between(
                runs.get(last - claims).claimedAt(), runs.get(last).claimedAt());
        return claims * 1000.0 / time.toMillis();
    }
}
