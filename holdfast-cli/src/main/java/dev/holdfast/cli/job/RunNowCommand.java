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

/** Makes delayed jobs due. */
@Command(
        name = "run-now",
        header = "End the delay or the backoff of jobs.",
        description = "Prints the ids that are now due.",
        sortOptions = false)
public final class RunNowCommand extends QueueCommand {
    @Parameters(index = "1..*", arity = "1..*", paramLabel = "ID", description = "A job.")
    private List<String> ids = new ArrayList<>();

    /** Creates the command. */
    public RunNowCommand(Invocation invocation) {
        super(invocation);
    }

    @Override
    protected int run(JobQueue<?> queue, Terminal terminal) {
        EachJob.change(queue, ids, queue::runNow, "made due", terminal);
        return ExitCode.OK;
    }
}
