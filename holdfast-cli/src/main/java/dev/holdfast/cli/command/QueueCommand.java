package dev.holdfast.cli.command;

import dev.holdfast.JobQueue;
import picocli.CommandLine.Parameters;

/** A command whose first argument names the one queue that it looks at or changes. */
public abstract class QueueCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "QUEUE", description = "The queue.")
    private String queueName = "";

    /** Does the command's work. */
    protected abstract void run(JobQueue<?> queue);

    @Override
    protected final void run() {
        run(sources().queueToInspect(queueName));
    }
}
