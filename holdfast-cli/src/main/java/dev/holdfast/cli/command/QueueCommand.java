package dev.holdfast.cli.command;

import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.cli.console.Terminal;
import dev.holdfast.cli.invocation.Invocation;
import java.util.concurrent.Callable;
import picocli.CommandLine.Parameters;

/** A command whose first argument names the one queue that it looks at or changes. */
public abstract class QueueCommand implements Callable<Integer> {
    private final Invocation invocation;

    @Parameters(index = "0", paramLabel = "QUEUE", description = "The queue.")
    private String queueName = "";

    /** Creates the command. */
    protected QueueCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    /** Does the command's work, and returns its exit status. */
    protected abstract int run(JobQueue<?> queue, Terminal terminal);

    @Override
    public final Integer call() {
        Terminal terminal = invocation.terminal();
        try (Holdfast holdfast = invocation.server().connect()) {
            return run(new SourceLookup(holdfast, terminal).queueToInspect(queueName), terminal);
        }
    }
}
