package dev.holdfast.cli.admin;

import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.cli.catalog.Catalog;
import dev.holdfast.cli.console.Progress;
import dev.holdfast.cli.console.Terminal;
import dev.holdfast.cli.format.JsonLine;
import dev.holdfast.cli.invocation.Invocation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Removes the jobs that wait in a queue. */
@Command(
        name = "purge",
        header = "Remove a queue's waiting jobs for good.",
        description = "Removes the ready, delayed and blocked jobs. Active and dead jobs, options and schedules stay.",
        sortOptions = false)
public final class PurgeCommand implements Runnable {
    private final Invocation invocation;

    @Parameters(index = "0", paramLabel = "QUEUE", description = "The queue.")
    private String queueName = "";

    @Option(names = "--json", description = "Print a JSON object.")
    private boolean json;

    /** Creates the command. */
    public PurgeCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public void run() {
        Terminal terminal = invocation.terminal();
        try (Holdfast holdfast = invocation.server().connect()) {
            JobQueue<?> queue = new Catalog(holdfast, terminal).queueToInspect(queueName);
            long purged;
            try (Progress progress = new Progress(terminal)) {
                progress.show("Purging " + queueName);
                purged = queue.purge();
            }
            terminal.print(json ? new JsonLine().put("purged", purged).toString() : purged + " purged");
        }
    }
}
