package dev.holdfast.cli.produce;

import dev.holdfast.JobOptions;
import dev.holdfast.JobQueue;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Adds jobs to a queue. */
@Command(
        name = "enqueue",
        header = "Add jobs to a queue.",
        description = "Adds a job for each PAYLOAD and for each line of the file, and prints their ids in order.",
        footer = {
            "",
            "Examples:",
            "  holdfast enqueue emails alice bob",
            "  holdfast enqueue emails --file list.txt --delay 5m"
        })
public final class EnqueueCommand extends PayloadCommand {
    @Parameters(index = "0", paramLabel = "QUEUE", description = "The queue. It is made on first use.")
    private String queueName = "";

    @Mixin
    private final JobFlags flags = new JobFlags();

    @Option(
            names = "--wait-for-room",
            paramLabel = "D",
            description = "Wait up to this long while the queue is at its maximum length. Default: fail at once.")
    private Duration waitForRoom = Duration.ZERO;

    @Override
    Batcher<byte[]> open() {
        JobOptions options = flags.options().waitForRoom(waitForRoom);
        JobQueue<byte[]> queue = sources().queue(queueName);
        return new Batcher<>(terminal(), "job", "jobs", batch -> queue.enqueueAll(batch, options));
    }
}
