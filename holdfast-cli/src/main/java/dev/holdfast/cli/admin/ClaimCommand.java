package dev.holdfast.cli.admin;

import dev.holdfast.cli.command.GroupArguments;
import dev.holdfast.cli.command.Subcommand;
import dev.holdfast.cli.format.Numbers;
import dev.holdfast.internal.util.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Moves pending entries to another consumer. */
@Command(
        name = "claim",
        header = "Give pending entries to another consumer.",
        description = "Prints the ids that were moved. A worker that held one can no longer acknowledge it.",
        footer = {
            "",
            "Example:",
            "  holdfast claim orders --group order-workers --to holdfast:waiting --idle 5m 1700000000000-0"
        })
public final class ClaimCommand extends Subcommand {
    @Mixin
    private final GroupArguments group = new GroupArguments();

    @Parameters(index = "1..*", arity = "1..*", paramLabel = "ID", description = "An entry to move.")
    private List<String> ids = new ArrayList<>();

    @Option(
            names = "--to",
            required = true,
            paramLabel = "C",
            description = "The consumer. Use holdfast:waiting to have the next free worker run them.")
    private String consumer = "";

    @Option(
            names = "--idle",
            required = true,
            paramLabel = "D",
            description = "Leave alone an entry that has been idle for less than this.")
    private Duration idle = Duration.ZERO;

    @Override
    protected void run() {
        List<String> wanted = ids.stream().distinct().toList();
        List<String> moved = group.find(sources()).pending().claim(consumer, idle, wanted);
        moved.forEach(terminal()::print);
        if (moved.size() < wanted.size()) {
            terminal()
                    .note("%s not moved: not pending, or idle for less than %s."
                            .formatted(
                                    Numbers.count(wanted.size() - moved.size(), "entry was", "entries were"),
                                    Durations.text(idle)));
        }
    }
}
