package dev.holdfast.cli.dead;

import dev.holdfast.Holdfast;
import dev.holdfast.admin.CauseGroup;
import dev.holdfast.admin.CauseSummary;
import dev.holdfast.cli.command.SourceLookup;
import dev.holdfast.cli.command.StreamKeyOption;
import dev.holdfast.cli.console.Terminal;
import dev.holdfast.cli.format.JsonLine;
import dev.holdfast.cli.format.Text;
import dev.holdfast.cli.invocation.Invocation;
import dev.holdfast.cli.invocation.Usage;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Counts dead letters by cause. */
@Command(name = "causes", header = "Count the newest dead letters by cause.", sortOptions = false)
final class CausesCommand implements Runnable {
    private final Invocation invocation;

    @Parameters(paramLabel = "QUEUE", description = "The queue or, with --group, the topic.")
    private String name = "";

    @Option(names = "--group", paramLabel = "G", description = "The group whose quarantine is meant.")
    private @Nullable String group;

    @Mixin
    private final StreamKeyOption key = new StreamKeyOption();

    @Option(names = "--json", description = "Print a JSON object a line.")
    private boolean json;

    CausesCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public void run() {
        Usage.needs("--key", key.isGiven(), "--group", group != null);
        Terminal terminal = invocation.terminal();
        try (Holdfast holdfast = invocation.server().connect()) {
            SourceLookup sources = new SourceLookup(holdfast, terminal);
            CauseSummary summary = (group == null ? sources.queueToInspect(name) : sources.group(name, key, group))
                    .deadLetters()
                    .byCause();
            summary.groups().stream().map(this::line).forEach(terminal::print);
            if (!summary.isComplete()) {
                terminal.note("These are the newest " + summary.examined() + " of " + summary.total() + ".");
            }
        }
    }

    private String line(CauseGroup same) {
        long count = same.letters().size();
        return json
                ? new JsonLine().put("cause", same.cause()).put("count", count).toString()
                : "%5s  %s".formatted(count, Text.escape(same.cause()));
    }
}
