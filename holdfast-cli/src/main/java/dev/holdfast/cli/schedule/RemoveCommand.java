package dev.holdfast.cli.schedule;

import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.cli.command.SourceLookup;
import dev.holdfast.cli.console.Terminal;
import dev.holdfast.cli.invocation.CommandFailure;
import dev.holdfast.cli.invocation.Invocation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Removes a schedule. */
@Command(
        name = "remove",
        header = "Remove a schedule.",
        description = "The jobs that it has made stay. A live Spring application that declares it stores it again"
                + " within seconds.",
        sortOptions = false)
final class RemoveCommand implements Runnable {
    private final Invocation invocation;

    @Parameters(index = "0", paramLabel = "QUEUE", description = "The queue.")
    private String queueName = "";

    @Parameters(index = "1", paramLabel = "NAME", description = "The schedule.")
    private String name = "";

    RemoveCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public void run() {
        Terminal terminal = invocation.terminal();
        try (Holdfast holdfast = invocation.server().connect()) {
            JobQueue<?> queue = new SourceLookup(holdfast, terminal).queueToInspect(queueName);
            if (!queue.schedules().remove(name)) {
                throw new CommandFailure(
                        "Queue '%s' has no schedule '%s'. See 'holdfast schedule list'.".formatted(queueName, name));
            }
            terminal.print(name + " removed");
        }
    }
}
