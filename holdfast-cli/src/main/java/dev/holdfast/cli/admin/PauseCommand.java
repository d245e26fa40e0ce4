package dev.holdfast.cli.admin;

import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.cli.catalog.Catalog;
import dev.holdfast.cli.console.Terminal;
import dev.holdfast.cli.invocation.Invocation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Pauses a queue. */
@Command(
        name = "pause",
        header = "Stop a queue's jobs from starting.",
        description = "It holds for every worker, until resume. Running jobs finish, and new ones are accepted.",
        sortOptions = false)
public final class PauseCommand implements Runnable {
    private final Invocation invocation;

    @Parameters(index = "0", paramLabel = "QUEUE", description = "The queue.")
    private String queueName = "";

    /** Creates the command. */
    public PauseCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public void run() {
        Terminal terminal = invocation.terminal();
        try (Holdfast holdfast = invocation.server().connect()) {
            JobQueue<?> queue = new Catalog(holdfast, terminal).queueToInspect(queueName);
            queue.pause();
            terminal.print(queueName + " is paused");
        }
    }
}
