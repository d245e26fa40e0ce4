package dev.holdfast.cli.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.QueueStats;
import dev.holdfast.admin.AuditReport;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class VerdictTest {
    private static final int VICTIM = 2;
    private static final List<Task> TASKS = List.of(new Task(0, Task.Kind.ORDINARY), new Task(1, Task.Kind.POISONED));

    private final EventLog ledger = new EventLog();

    @Test
    void jobThatNoHandlerCompletedIsLostWhateverRedisSays() {
        assertThat(balance().holds()).isFalse();
        assertThat(balance().lines()).anyMatch(line -> line.matches("Jobs lost +1 +0 +WRONG"));
    }

    @Test
    void onlyTheKillExcusesASecondRun() {
        succeed(VICTIM);
        succeed(1);
        assertThat(balance().holds()).isTrue();

        succeed(3);
        assertThat(balance().holds()).isFalse();
    }

    private void succeed(int worker) {
        ledger.record(worker, new Event(Event.Type.SUCCEEDED, 0));
    }

    private Verdict balance() {
        QueueStats stats = new QueueStats(Map.of("enqueued", 2L, "completed", 1L, "dead", 1L), Duration.ZERO, false);
        return new Verdict(TASKS, ledger, VICTIM, Set.of(1), stats, new AuditReport(List.of(), List.of(), List.of()));
    }
}
