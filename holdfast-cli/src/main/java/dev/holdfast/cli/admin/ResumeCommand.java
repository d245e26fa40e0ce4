package dev.holdfast.cli.admin;

import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.cli.catalog.Catalog;
import dev.holdfast.cli.console.Terminal;
import dev.holdfast.cli.invocation.Invocation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Resumes a queue. */
@Command(
        name = "resume",
        header = "End a queue's pause.",
        description = "Workers go on at once. A queue that is not paused stays as it is.",
        sortOptions = false)
public final class ResumeCommand implements Runnable {
    private final Invocation invocation;

    @Parameters(index = "0", paramLabel = "QUEUE", description = "The queue.")
    private String queueName = "";

    /** Creates the command. */
    public ResumeCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public void run() {
        Terminal terminal = invocation.terminal();
        try (Holdfast holdfast = invocation.server().connect()) {
            JobQueue<?> queue = new Catalog(holdfast, terminal).queueToInspect(queueName);
            // Resuming a queue that was never used would create it.
            if (queue.stats().isPaused()) {
                queue.resume();
            }
            terminal.print(queueName + " is not paused");
        }
    }
}
