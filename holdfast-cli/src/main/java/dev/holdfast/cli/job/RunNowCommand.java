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

/** Makes delayed jobs due. */
@Command(
        name = "run-now",
        header = "End the delay or the backoff of jobs.",
        description = "Prints the ids that are now due.",
        sortOptions = false)
public final class RunNowCommand implements Runnable {
    private final Invocation invocation;

    @Parameters(index = "0", paramLabel = "QUEUE", description = "The queue.")
    private String queueName = "";

    @Parameters(index = "1..*", arity = "1..*", paramLabel = "ID", description = "A job.")
    private List<String> ids = new ArrayList<>();

    /** Creates the command. */
    public RunNowCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public void run() {
        Terminal terminal = invocation.terminal();
        try (Holdfast holdfast = invocation.server().connect()) {
            JobQueue<?> queue = new Catalog(holdfast, terminal).queueToInspect(queueName);
            EachJob.change(queue, ids, queue::runNow, "made due", terminal);
        }
    }
}
