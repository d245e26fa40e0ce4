package dev.holdfast.cli.schedule;

import dev.holdfast.JobQueue;
import dev.holdfast.cli.command.CommandFailure;
import dev.holdfast.cli.command.QueueCommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Removes a schedule. */
@Command(
        name = "remove",
        header = "Remove a schedule.",
        description = "The jobs that it has made stay. A live Spring application that declares it stores it again"
                + " within seconds.")
final class RemoveCommand extends QueueCommand {
    @Parameters(index = "1", paramLabel = "NAME", description = "The schedule.")
    private String name = "";

    @Override
    protected void run(JobQueue<?> queue) {
        if (!queue.schedules().remove(name)) {
            throw new CommandFailure(
                    "Queue '%s' has no schedule '%s'. See 'holdfast schedule list'.".formatted(queue.name(), name));
        }
        terminal().print(name + " removed");
    }
}
