package dev.holdfast.cli.admin;

import dev.holdfast.JobQueue;
import dev.holdfast.cli.command.QueueCommand;
import picocli.CommandLine.Command;

/** Pauses a queue. */
@Command(
        name = "pause",
        header = "Stop a queue's jobs from starting.",
        description = "It holds for every worker, until resume. Running jobs finish, and new ones are accepted.")
public final class PauseCommand extends QueueCommand {

    @Override
    protected void run(JobQueue<?> queue) {
        queue.pause();
        terminal().print(queue.name() + " is paused");
    }
}
