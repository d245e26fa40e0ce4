package dev.holdfast.cli.produce;

import dev.holdfast.cli.command.StreamKeyOption;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Adds entries to a topic. */
@Command(
        name = "publish",
        header = "Add entries to a topic, for each of its groups.",
        description = "Adds an entry for each PAYLOAD and for each line of the file, and prints their ids in order.",
        footer = {"", "Example:", "  holdfast publish orders '{\"id\":17}'"})
public final class PublishCommand extends PayloadCommand {
    @Parameters(index = "0", paramLabel = "TOPIC", description = "The topic. Its stream is made on first use.")
    private String topicName = "";

    @Mixin
    private final StreamKeyOption key = new StreamKeyOption();

    @Override
    Batcher<byte[]> open() {
        return new Batcher<>(terminal(), "entry", "entries", sources().topic(topicName, key)::publishAll);
    }
}
