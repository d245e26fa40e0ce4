package dev.holdfast.examples;

import static dev.holdfast.testkit.JobRun.Outcome.COMPLETED;
import static dev.holdfast.testkit.JobRun.Outcome.RETRYING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.Holdfast;
import dev.holdfast.JobOptions;
import dev.holdfast.JobQueue;
import dev.holdfast.testkit.HoldfastExtension;
import dev.holdfast.testkit.HoldfastKit;
import dev.holdfast.testkit.JobRun;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(HoldfastExtension.class)
class ReminderTest {

    @Test
    void aReminderGoesOutAfterADayThoughTheMailServerFailsThreeTimes(HoldfastKit kit, Holdfast holdfast) {
        JobQueue<String> reminders = holdfast.queue("reminders", String.class);
        holdfast.worker()
                .handle(reminders, job -> {
                    if (job.attempt() <= 3) {
                        throw new IOException("The mail server is down.");
                    }
                })
                .start();

        reminders.enqueue("a@example.com", JobOptions.defaults().delay(Duration.ofDays(1)));
        assertThat(kit.runReady()).isEmpty();
        assertThat(kit.waiting(reminders)).containsExactly("a@example.com");

        List<JobRun> runs = kit.advance(Duration.ofHours(25));
        assertThat(runs).map(JobRun::outcome).containsExactly(RETRYING, RETRYING, RETRYING, COMPLETED);
    }
}
