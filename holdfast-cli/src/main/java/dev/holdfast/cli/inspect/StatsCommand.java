package dev.holdfast.cli.inspect;

import static java.util.Objects.requireNonNullElse;

import dev.holdfast.Group;
import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.Source;
import dev.holdfast.cli.command.SelectionOptions;
import dev.holdfast.cli.command.SourceLookup;
import dev.holdfast.cli.console.Terminal;
import dev.holdfast.cli.format.Fields;
import dev.holdfast.cli.format.Table;
import dev.holdfast.cli.invocation.Invocation;
import dev.holdfast.cli.invocation.Usage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Shows the counts of queues and groups. */
@Command(
        name = "stats",
        header = "Show the counts of queues and groups.",
        description = "With no name, or a topic's, it shows a row for each. With a queue or a group, every count.",
        sortOptions = false)
public final class StatsCommand implements Callable<Integer> {
    private static final List<String> QUEUE_COLUMNS = List.of(
            "upstream", "ready", "delayed", "blocked", "active", "dead", "completed", "oldestReadyAge", "paused");
    private static final List<String> GROUP_COLUMNS =
            List.of("lag", "pending", "active", "dead", "acknowledged", "longestIdle");

    private final Invocation invocation;

    @Mixin
    private final SelectionOptions selection = new SelectionOptions();

    @Option(names = "--json", description = "Print a JSON object a line, with times in milliseconds.")
    private boolean json;

    @Option(names = "--watch", description = "Show the counts again and again, until Ctrl-C.")
    private boolean watch;

    @Option(names = "--interval", paramLabel = "D", description = "With --watch: the time between two. Default: 1s.")
    private @Nullable Duration interval;

    /** Creates the command. */
    public StatsCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public Integer call() throws InterruptedException {
        selection.check();
        Usage.needs("--interval", interval != null, "--watch", watch);
        Usage.check(interval == null || !interval.isZero(), "--interval must be at least 1ms.");
        Terminal terminal = invocation.terminal();
        Holdfast.Builder builder = invocation.server().builder();
        try (Holdfast holdfast = (watch ? builder.timeout(Watch.TIMEOUT) : builder).build()) {
            SourceLookup sources = new SourceLookup(holdfast, terminal);
            if (watch) {
                // Selecting each time brings in the queues and groups that are made meanwhile.
                Duration every = requireNonNullElse(interval, Duration.ofSeconds(1));
                Watch.run(invocation, every, !json, () -> {
                    List<String> lines = lines(sources);
                    sources.failIfDamaged();
                    return lines;
                });
            } else {
                lines(sources).forEach(terminal::print);
                sources.failIfDamaged();
            }
        }
        return ExitCode.OK;
    }

    private List<String> lines(SourceLookup sources) {
        List<Fields> queues = new ArrayList<>();
        List<Fields> groups = new ArrayList<>();
        for (Source<byte[]> source : selection.select(sources)) {
            if (source instanceof JobQueue<?> queue) {
                sources.unlessDamaged(() -> Figures.of(queue)).forEach(queues::add);
            } else {
                sources.unlessDamaged(() -> Figures.of((Group<?>) source, json)).forEach(groups::add);
            }
        }
        List<Fields> all = Stream.concat(queues.stream(), groups.stream()).toList();
        if (json) {
            return all.stream().map(Fields::json).toList();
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

    private static List<String> table(List<String> names, List<String> counts, List<Fields> rows) {
        String[] headings = Stream.concat(names.stream(), counts.stream()).toArray(String[]::new);
        Table table = new Table(names.size(), headings);
        rows.forEach(row -> table.add(Stream.of(headings).map(row::shown).toArray(String[]::new)));
        return table.lines();
    }
}
