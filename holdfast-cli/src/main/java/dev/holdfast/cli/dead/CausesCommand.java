package dev.holdfast.cli.dead;

import dev.holdfast.admin.CauseGroup;
import dev.holdfast.admin.CauseSummary;
import dev.holdfast.cli.command.Subcommand;
import dev.holdfast.cli.format.Fields;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Counts dead letters by cause. */
@Command(name = "causes", header = "Count the newest dead letters by cause.")
final class CausesCommand extends Subcommand {
    @Mixin
    private final DeadLetterSource source = new DeadLetterSource();

    @Override
    protected void run() {
        source.check();
        CauseSummary summary = source.find(sources()).deadLetters().byCause();
        summary.groups().stream().map(this::line).forEach(terminal()::print);
        if (!summary.isComplete()) {
            terminal().note("These are the newest " + summary.examined() + " of " + summary.total() + ".");
        }
    }

    private String line(CauseGroup same) {
        long count = same.letters().size();
        return source.json()
                ? new Fields().put("cause", same.cause()).put("count", count).json()
                : "%5s  %s".formatted(count, same.cause());
    }
}
