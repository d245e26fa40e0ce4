package dev.holdfast.cli.produce;

import dev.holdfast.Holdfast;
import dev.holdfast.JobOptions;
import dev.holdfast.JobQueue;
import dev.holdfast.cli.catalog.Catalog;
import dev.holdfast.cli.console.Terminal;
import dev.holdfast.cli.invocation.Invocation;
import dev.holdfast.cli.invocation.Usage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Adds jobs to a queue. */
@Command(
        name = "enqueue",
        header = "Add jobs to a queue.",
        description = "Adds a job for each PAYLOAD and for each line of the file, and prints their ids in order.",
        sortOptions = false,
        footer = {
            "",
            "Examples:",
            "  holdfast enqueue emails alice bob",
            "  holdfast enqueue emails --file list.txt --delay 5m"
        })
public final class EnqueueCommand implements Runnable {
    private final Invocation invocation;

    @Parameters(index = "0", paramLabel = "QUEUE", description = "The queue. It is made on first use.")
    private String queueName = "";

    @Parameters(
            index = "1..*",
            paramLabel = "PAYLOAD",
            description = "A payload. Put -- before any that starts with a dash.")
    private List<String> arguments = new ArrayList<>();

    @Mixin
    private final PayloadOptions payloads = new PayloadOptions();

    @Option(names = "--delay", paramLabel = "D", description = "Run no sooner than this long from now.")
    private Duration delay = Duration.ZERO;

    @Option(
            names = "--priority",
            paramLabel = "N",
            description = "Lower runs first, unless the queue is highest first. Default: 0.")
    private int priority;

    @Option(
            names = "--unique-key",
            paramLabel = "K",
            description = "Add nothing while an unfinished job has this key, and print that job's id.")
    private @Nullable String uniqueKey;

    @Option(names = "--replace", description = "With --unique-key: update the waiting job instead.")
    private boolean replace;

    @Mixin
    private final DurabilityOptions durability = new DurabilityOptions();

    /** Creates the command. */
    public EnqueueCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public void run() {
        JobOptions options = jobOptions();
        Terminal terminal = invocation.terminal();
        try (Payloads input = payloads.open(arguments, terminal);
                Holdfast holdfast = payloads.connect(invocation.server(), durability.chosen())) {
            JobQueue<byte[]> queue = new Catalog(holdfast, terminal).queue(queueName);
            new Loader(terminal, "job", "jobs", batch -> queue.enqueueAll(batch, options)).load(input);
        }
    }

    private JobOptions jobOptions() {
        Usage.needs("--replace", replace, "--unique-key", uniqueKey != null);
        JobOptions options = JobOptions.defaults().delay(delay).priority(priority);
        if (uniqueKey == null) {
            return options;
        }
        return options.uniqueKey(uniqueKey)
                .onDuplicate(replace ? JobOptions.OnDuplicate.REPLACE : JobOptions.OnDuplicate.KEEP);
    }
}
