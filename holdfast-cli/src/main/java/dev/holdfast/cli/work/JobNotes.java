package dev.holdfast.cli.work;

import static java.util.Objects.requireNonNullElse;

import dev.holdfast.Job;
import dev.holdfast.RetryAfter;
import dev.holdfast.cli.console.Terminal;
import dev.holdfast.cli.format.Durations;
import dev.holdfast.cli.format.Numbers;
import dev.holdfast.cli.format.Text;
import dev.holdfast.hook.Listener;
import java.time.Duration;

/** Tells of retries and rescues. The library logs the graver events itself: dead letters and lost leases. */
final class JobNotes implements Listener {
    private static final int CAUSE_LENGTH = 200;

    private final Terminal terminal;

    JobNotes(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void retrying(Job<?> job, Throwable cause, Duration delay) {
        if (!(cause instanceof RetryAfter)) {
            terminal.note("Job %s failed on attempt %s and runs again in %s: %s"
                    .formatted(job.id(), job.attempt(), Durations.rounded(delay), summary(cause)));
        }
    }

    @Override
    public void rescued(String source, int jobs) {
        terminal.note("Rescued " + Numbers.count(jobs, "job", "jobs") + " from a consumer that went silent.");
    }

    private static String summary(Throwable cause) {
        return Text.abbreviate(requireNonNullElse(cause.getMessage(), cause.toString()), CAUSE_LENGTH);
    }
}
