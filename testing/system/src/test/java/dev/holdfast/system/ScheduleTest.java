package dev.holdfast.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.JobQueue;
import dev.holdfast.QueueOptions;
import dev.holdfast.Schedule;
import dev.holdfast.admin.JobState;
import dev.holdfast.system.rig.Rig;
import dev.holdfast.system.rig.SourceKind;
import dev.holdfast.system.rig.Task;
import dev.holdfast.system.rig.WorkerProcess;
import dev.holdfast.system.rig.WorkerSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

class ScheduleTest {
    private static final int KEPT = 500;

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path folder;

    @Test
    void fiveWorkerProcessesMakeExactlyOneJobATickThoughOneIsKilled() {
        // With every missed tick made up, a machine that stalls changes no count.
        Schedule everySecond = Schedule.cron("* * * * * *").missed(Schedule.Missed.ALL);
        try (Rig rig = new Rig(SourceKind.QUEUE, folder)) {
            JobQueue<String> queue = (JobQueue<String>) rig.source();
            queue.configure(QueueOptions.defaults().keepCompleted(KEPT));
            List<WorkerProcess> workers = rig.start(5, WorkerSettings.defaults().lease(Duration.ofSeconds(3)));

            String payload = "0:" + Task.Behaviour.WORK;
            Instant first = queue.schedules().put("beat", everySecond, payload).nextRun();
            Rig.eventually().until(() -> queue.stats().completed() >= 5);
            workers.get(0).kill();
            Rig.eventually().until(() -> queue.stats().completed() >= 8);
            queue.schedules().remove("beat");
            Rig.eventually().until(() -> queue.stats().isDrained());

            assertThat(queue.jobs(JobState.COMPLETED, KEPT).jobs())
                    .extracting(job -> job.tick().orElseThrow())
                    .containsExactlyInAnyOrderElementsOf(everySecond
                            .ticksAfter(first.minusMillis(1))
                            .limit(queue.stats().enqueued())
                            .toList());
            rig.audit();
        }
    }
}
