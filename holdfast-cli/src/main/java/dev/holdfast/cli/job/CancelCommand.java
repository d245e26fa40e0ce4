package dev.holdfast.cli.job;

import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.cli.catalog.Catalog;
import dev.holdfast.cli.console.Terminal;
import dev.holdfast.cli.invocation.Invocation;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Cancels jobs by id. */
@Command(
        name = "cancel",
        header = "Cancel jobs.",
        description =
                "A waiting job is removed. A running one is stopped and not retried. Prints the ids that it cancelled.",
        sortOptions = false)
public final class CancelCommand implements Runnable {
    private final Invocation invocation;

    @Parameters(index = "0", paramLabel = "QUEUE", description = "The queue.")
    private String queueName = "";

    @Parameters(index = "1..*", arity = "1..*", paramLabel = "ID", description = "A job.")
    private List<String> ids = new ArrayList<>();

    /** Creates the command. */
    public CancelCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public void run() {
        Terminal terminal = invocation.terminal();
        try (Holdfast holdfast = invocation.server().connect()) {
            JobQueue<?> queue = new Catalog(holdfast, terminal).queueToInspect(queueName);
            EachJob.change(queue, ids, queue::cancel, "cancelled", terminal);
        }
    }
}
