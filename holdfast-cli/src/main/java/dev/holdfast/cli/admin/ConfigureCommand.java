package dev.holdfast.cli.admin;

import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.PlainKeys;
import dev.holdfast.QueueOptions;
import dev.holdfast.cli.catalog.Catalog;
import dev.holdfast.cli.format.Durations;
import dev.holdfast.cli.invocation.Invocation;
import dev.holdfast.cli.invocation.Usage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Overrides a queue's options, and shows those in force. */
@Command(
        name = "configure",
        header = "Show or override a queue's options.",
        description = "An override holds for every process, and beats what code sets until it is unset. The options in"
                + " force are printed afterwards.",
        sortOptions = false,
        footer = {
            "",
            "Examples:",
            "  holdfast configure emails --aging 30s",
            "  holdfast configure emails --partitions 12",
            "  holdfast configure emails --unset aging"
        })
public final class ConfigureCommand implements Runnable {
    private final Invocation invocation;

    @Parameters(paramLabel = "QUEUE", description = "The queue.")
    private String queueName = "";

    @Option(names = "--highest-first", description = "Run higher priorities first.")
    private boolean highestFirst;

    @Option(names = "--lowest-first", description = "Run lower priorities first, whatever the code says.")
    private boolean lowestFirst;

    @Option(names = "--aging", paramLabel = "D", description = "A waiting job gains one step of priority each D.")
    private @Nullable Duration aging;

    @Option(names = "--no-aging", description = "Turn aging off, whatever the code says.")
    private boolean noAging;

    @Option(
            names = "--partitions",
            paramLabel = "N",
            description = "Spread new jobs over N partitions, and so over the primaries of a cluster.")
    private @Nullable Integer partitions;

    @Option(
            names = "--unset",
            paramLabel = "OPTION",
            converter = OptionNames.class,
            completionCandidates = OptionNames.class,
            description = "Remove an override, which leaves what code last set: ${COMPLETION-CANDIDATES}.")
    private List<QueueOptions.Name> unset = new ArrayList<>();

    /** Creates the command. */
    public ConfigureCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public void run() {
        QueueOptions overrides = overrides();
        boolean overriding = !overrides.equals(QueueOptions.defaults());
        try (Holdfast holdfast = invocation.server().connect()) {
            Catalog catalog = new Catalog(holdfast, invocation.terminal());
            JobQueue<?> queue = overriding ? catalog.queue(queueName) : catalog.queueToInspect(queueName);
            unset.forEach(queue::unset);
            if (overriding) {
                queue.configure(overrides);
            }
            show(queue.options());
        }
    }

    private QueueOptions overrides() {
        Usage.excludes("--highest-first", highestFirst, "--lowest-first", lowestFirst);
        Usage.excludes("--aging", aging != null, "--no-aging", noAging);
        QueueOptions options = QueueOptions.defaults();
        options = highestFirst || lowestFirst ? options.highestFirst(highestFirst) : options;
        options = aging != null ? options.aging(aging) : options;
        options = noAging ? options.without(QueueOptions.Name.AGING) : options;
        options = partitions != null ? options.partitions(partitions) : options;
        for (QueueOptions.Name name : unset) {
            Usage.check(!options.isSet(name), OptionNames.of(name) + " cannot be both set and unset. Drop one.");
        }
        return options;
    }

    private void show(QueueOptions options) {
        for (QueueOptions.Name name : QueueOptions.Name.values()) {
            String value = switch (name) {
                case HIGHEST_FIRST -> Boolean.toString(options.isHighestFirst());
                case AGING -> options.aging().map(Durations::exact).orElse("off");
                case FROM -> options.from().map(PlainKeys::toString).orElse("none");
                case PARTITIONS -> Integer.toString(options.partitions());
                case MAX_LENGTH -> options.maxLength().map(String::valueOf).orElse("off");
                case RATE_LIMIT -> options.rateLimit().map(String::valueOf).orElse("off");
                case MAX_ACTIVE -> options.maxActive().map(String::valueOf).orElse("off");
                case KEEP_COMPLETED -> options.keepCompleted().map(String::valueOf).orElse("none");
                case KEEP_DEAD -> options.keepDead().map(String::valueOf).orElse("all");
            };
            invocation.terminal().print("%-14s %s".formatted(OptionNames.of(name), value));
        }
    }
}
