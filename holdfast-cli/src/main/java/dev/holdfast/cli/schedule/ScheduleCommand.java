package dev.holdfast.cli.schedule;

import dev.holdfast.cli.invocation.Invocation;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The command that the schedules' commands are under. */
@Command(
        name = "schedule",
        header = "Add, list, remove or preview recurring jobs.",
        synopsisSubcommandLabel = "COMMAND",
        footer = {
            "",
            "Examples:",
            "  holdfast schedule add reports daily --cron '30 2 * * *' --zone Europe/Berlin sales",
            "  holdfast schedule add checks pulse --every 10s ping",
            "  holdfast schedule preview --cron '0 9 * * MON-FRI'"
        })
public final class ScheduleCommand {
    private ScheduleCommand() {}

    /** Returns the command with those under it. */
    public static CommandLine withSubcommands(Invocation invocation) {
        return new CommandLine(new ScheduleCommand())
                .addSubcommand(new AddCommand(invocation))
                .addSubcommand(new ListCommand(invocation))
                .addSubcommand(new RemoveCommand(invocation))
                .addSubcommand(new PreviewCommand(invocation));
    }
}
