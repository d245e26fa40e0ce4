package dev.holdfast.cli.admin;

import dev.holdfast.JobQueue;
import dev.holdfast.cli.command.QueueCommand;
import dev.holdfast.cli.console.Terminal;
import dev.holdfast.cli.invocation.Invocation;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

/** Pauses a queue. */
@Command(
        name = "pause",
        header = "Stop a queue's jobs from starting.",
        description = "It holds for every worker, until resume. Running jobs finish, and new ones are accepted.",
        sortOptions = false)
public final class PauseCommand extends QueueCommand {
    /** Creates the command. */
    public PauseCommand(Invocation invocation) {
        super(invocation);
    }

    @Override
    protected int run(JobQueue<?> queue, Terminal terminal) {
        queue.pause();
        terminal.print(queue.name() + " is paused");
        return ExitCode.OK;
    }
}
