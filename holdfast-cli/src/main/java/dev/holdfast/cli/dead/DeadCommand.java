package dev.holdfast.cli.dead;

import picocli.CommandLine.Command;

/** The command that the dead letters' commands are under. */
@Command(
        name = "dead",
        header = "List, retry or purge the jobs that failed for good.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {ListCommand.class, CausesCommand.class, RetryCommand.class, PurgeCommand.class},
        footer = {
            "",
            "Examples:",
            "  holdfast dead list emails",
            "  holdfast dead causes emails",
            "  holdfast dead retry emails --cause 'Connection refused' --rate 50",
            "  holdfast dead purge orders --group order-workers --all"
        })
public final class DeadCommand {}
