package dev.holdfast.cli.admin;

import dev.holdfast.JobQueue;
import dev.holdfast.cli.command.QueueCommand;
import dev.holdfast.cli.console.Terminal;
import dev.holdfast.cli.invocation.Invocation;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

/** Resumes a queue. */
@Command(
        name = "resume",
        header = "End a queue's pause.",
        description = "Workers go on at once. A queue that is not paused stays as it is.",
        sortOptions = false)
public final class ResumeCommand extends QueueCommand {
    /** Creates the command. */
    public ResumeCommand(Invocation invocation) {
        super(invocation);
    }

    @Override
    protected int run(JobQueue<?> queue, Terminal terminal) {
        // Resuming a queue that was never used would create it.
        if (queue.stats().isPaused()) {
            queue.resume();
        }
        terminal.print(queue.name() + " is not paused");
        return ExitCode.OK;
    }
}
