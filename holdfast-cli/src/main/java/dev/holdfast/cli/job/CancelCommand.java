package dev.holdfast.cli.job;

import dev.holdfast.JobQueue;
import dev.holdfast.cli.command.QueueCommand;
import dev.holdfast.cli.console.Terminal;
import dev.holdfast.cli.invocation.Invocation;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

/** Cancels jobs by id. */
@Command(
        name = "cancel",
        header = "Cancel jobs.",
        description =
                "A waiting job is removed. A running one is stopped and not retried. Prints the ids that it cancelled.",
        sortOptions = false)
public final class CancelCommand extends QueueCommand {
    @Parameters(index = "1..*", arity = "1..*", paramLabel = "ID", description = "A job.")
    private List<String> ids = new ArrayList<>();

    /** Creates the command. */
    public CancelCommand(Invocation invocation) {
        super(invocation);
    }

    @Override
    protected int run(JobQueue<?> queue, Terminal terminal) {
        EachJob.change(queue, ids, queue::cancel, "cancelled", terminal);
        return ExitCode.OK;
    }
}
