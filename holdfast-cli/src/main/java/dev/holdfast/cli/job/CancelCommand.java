package dev.holdfast.cli.job;

import dev.holdfast.JobQueue;
import picocli.CommandLine.Command;

/** Cancels jobs by id. */
@Command(
        name = "cancel",
        header = "Cancel jobs.",
        description =
                "A waiting job is removed. A running one is stopped and not retried. Prints the ids that it cancelled.")
public final class CancelCommand extends ChangeJobsCommand {
    CancelCommand() {
        super(JobQueue::cancel, "cancelled");
    }
}
