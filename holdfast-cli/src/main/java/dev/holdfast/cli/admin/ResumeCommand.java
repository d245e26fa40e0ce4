package dev.holdfast.cli.admin;

import dev.holdfast.JobQueue;
import dev.holdfast.cli.command.QueueCommand;
import picocli.CommandLine.Command;

/** Resumes a queue. */
@Command(
        name = "resume",
        header = "End a queue's pause.",
        description = "Workers go on at once. A queue that is not paused stays as it is.")
public final class ResumeCommand extends QueueCommand {

    @Override
    protected void run(JobQueue<?> queue) {
        // Resuming a queue that was never used would create it.
        if (queue.stats().isPaused()) {
            queue.resume();
        }
        terminal().print(queue.name() + " is not paused");
    }
}
