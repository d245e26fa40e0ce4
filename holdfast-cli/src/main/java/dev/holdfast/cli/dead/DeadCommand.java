package dev.holdfast.cli.dead;

import dev.holdfast.cli.invocation.Invocation;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The command that the dead letters' commands are under. */
@Command(
        name = "dead",
        header = "List, retry or purge the jobs that failed for good.",
        synopsisSubcommandLabel = "COMMAND",
        footer = {
            "",
            "Examples:",
            "  holdfast dead list emails",
            "  holdfast dead causes emails",
            "  holdfast dead retry emails --cause 'Connection refused' --rate 50",
            "  holdfast dead purge orders --group order-workers --all"
        })
public final class DeadCommand {
    private DeadCommand() {}

    /** Returns the command with those under it. */
    public static CommandLine withSubcommands(Invocation invocation) {
        return new CommandLine(new DeadCommand())
                .addSubcommand(new ListCommand(invocation))
                .addSubcommand(new CausesCommand(invocation))
                .addSubcommand(new RetryCommand(invocation))
                .addSubcommand(new PurgeCommand(invocation));
    }
}
