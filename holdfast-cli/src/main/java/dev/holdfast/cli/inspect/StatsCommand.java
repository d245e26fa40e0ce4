package dev.holdfast.cli.inspect;

import dev.holdfast.Holdfast;
import dev.holdfast.cli.catalog.Catalog;
import dev.holdfast.cli.catalog.Selection;
import dev.holdfast.cli.catalog.SelectionOptions;
import dev.holdfast.cli.console.Terminal;
import dev.holdfast.cli.format.Table;
import dev.holdfast.cli.invocation.Invocation;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Shows the counts of queues and groups. */
@Command(
        name = "stats",
        header = "Show the counts of queues and groups.",
        description = "With no name, or a topic's, it shows a row for each. With a queue or a group, every count.",
        sortOptions = false)
public final class StatsCommand implements Runnable {
    private static final List<String> QUEUE_COLUMNS =
            List.of("upstream", "ready", "delayed", "blocked", "active", "dead", "completed", "oldestReadyAge");
    private static final List<String> GROUP_COLUMNS =
            List.of("lag", "pending", "active", "dead", "acknowledged", "longestIdle");

    private final Invocation invocation;

    @Mixin
    private final SelectionOptions selection = new SelectionOptions();

    @Option(names = "--json", description = "Print a JSON object a line, with times in milliseconds.")
    private boolean json;

    /** Creates the command. */
    public StatsCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public void run() {
        selection.check();
        Terminal terminal = invocation.terminal();
        try (Holdfast holdfast = invocation.server().connect()) {
            Selection selected = selection.select(new Catalog(holdfast, terminal));
            List<Figures> queues = selected.queues().stream().map(Figures::of).toList();
            List<Figures> groups = selected.groups().stream().map(Figures::of).toList();
            lines(queues, groups).forEach(terminal::print);
        }
    }

    private List<String> lines(List<Figures> queues, List<Figures> groups) {
        List<Figures> all = Stream.concat(queues.stream(), groups.stream()).toList();
        if (json) {
            return all.stream().map(figures -> figures.json().toString()).toList();
        }
        if (selection.hasName() && all.size() == 1) {
            return all.get(0).lines();
        }
        List<String> lines = new ArrayList<>(table(List.of("queue"), QUEUE_COLUMNS, queues));
        if (!queues.isEmpty() && !groups.isEmpty()) {
            lines.add("");
        }
        lines.addAll(table(List.of("topic", "group"), GROUP_COLUMNS, groups));
        return lines;
    }

    private static List<String> table(List<String> names, List<String> counts, List<Figures> rows) {
        String[] headings = Stream.concat(names.stream(), counts.stream()).toArray(String[]::new);
        Table table = new Table(names.size(), headings);
        rows.forEach(row -> table.add(Stream.of(headings).map(row.text()::get).toArray(String[]::new)));
        return table.lines();
    }
}
