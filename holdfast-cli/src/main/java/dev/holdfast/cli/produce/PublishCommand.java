package dev.holdfast.cli.produce;

import dev.holdfast.Holdfast;
import dev.holdfast.Topic;
import dev.holdfast.cli.command.SourceLookup;
import dev.holdfast.cli.command.StreamKeyOption;
import dev.holdfast.cli.console.Terminal;
import dev.holdfast.cli.invocation.Invocation;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Adds entries to a topic. */
@Command(
        name = "publish",
        header = "Add entries to a topic, for each of its groups.",
        description = "Adds an entry for each PAYLOAD and for each line of the file, and prints their ids in order.",
        sortOptions = false,
        footer = {"", "Example:", "  holdfast publish orders '{\"id\":17}'"})
public final class PublishCommand implements Runnable {
    private final Invocation invocation;

    @Parameters(index = "0", paramLabel = "TOPIC", description = "The topic. Its stream is made on first use.")
    private String topicName = "";

    @Parameters(
            index = "1..*",
            paramLabel = "PAYLOAD",
            description = "A payload. Put -- before any that starts with a dash.")
    private List<String> arguments = new ArrayList<>();

    @Mixin
    private final PayloadOptions payloads = new PayloadOptions();

    @Mixin
    private final StreamKeyOption key = new StreamKeyOption();

    @Mixin
    private final DurabilityOptions durability = new DurabilityOptions();

    /** Creates the command. */
    public PublishCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public void run() {
        Terminal terminal = invocation.terminal();
        try (Payloads input = payloads.open(arguments, terminal);
                Holdfast holdfast = payloads.connect(invocation.server(), durability.chosen())) {
            Topic<byte[]> topic = new SourceLookup(holdfast, terminal).topic(topicName, key);
            new PayloadSender(terminal, "entry", "entries", topic::publishAll).load(input);
        }
    }
}
