package dev.holdfast.cli.work;

import static java.util.Objects.requireNonNullElse;

import dev.holdfast.Job;
import dev.holdfast.RetryAfter;
import dev.holdfast.SourceId;
import dev.holdfast.cli.console.Terminal;
import dev.holdfast.cli.format.Text;
import dev.holdfast.hook.Listener;
import dev.holdfast.internal.util.Durations;
import java.time.Duration;

/** Tells of retries and rescues. The library logs the graver events itself: dead letters and lost leases. */
final class JobNotes implements Listener {
    private static final int CAUSE_LENGTH = 200;
    private static final Duration GAP_BETWEEN_RESCUES = Duration.ofSeconds(30);

    private final Terminal terminal;
    private long rescueEndsNanos = System.nanoTime();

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
    public synchronized void rescued(SourceId source, int jobs) {
        // A large backlog is rescued in hundreds of small calls, which are one event to the reader.
        long now = System.nanoTime();
        if (now - rescueEndsNanos >= 0) {
            terminal.note("Rescuing jobs that another consumer left unfinished.");
        }
        rescueEndsNanos = now + GAP_BETWEEN_RESCUES.toNanos();
    }

    private static String summary(Throwable cause) {
        return Text.abbreviate(requireNonNullElse(cause.getMessage(), cause.toString()), CAUSE_LENGTH);
    }
}
