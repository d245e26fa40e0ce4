package dev.holdfast.cli.produce;

import dev.holdfast.Holdfast;
import dev.holdfast.JobOptions;
import dev.holdfast.JobQueue;
import dev.holdfast.cli.command.SourceLookup;
import dev.holdfast.cli.console.Terminal;
import dev.holdfast.cli.invocation.Invocation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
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

    @Mixin
    private final JobFlags flags = new JobFlags();

    @Option(
            names = "--wait-for-room",
            paramLabel = "D",
            description = "Wait up to this long while the queue is at its maximum length. Default: fail at once.")
    private Duration waitForRoom = Duration.ZERO;

    @Mixin
    private final DurabilityOptions durability = new DurabilityOptions();

    /** Creates the command. */
    public EnqueueCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public void run() {
        JobOptions options = flags.options().waitForRoom(waitForRoom);
        Terminal terminal = invocation.terminal();
        try (Payloads input = payloads.open(arguments, terminal);
                Holdfast holdfast = payloads.connect(invocation.server(), durability.chosen())) {
            JobQueue<byte[]> queue = new SourceLookup(holdfast, terminal).queue(queueName);
            new PayloadSender(terminal, "job", "jobs", batch -> queue.enqueueAll(batch, options)).load(input);
        }
    }
}
