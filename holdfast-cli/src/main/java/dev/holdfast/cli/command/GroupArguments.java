package dev.holdfast.cli.command;

import dev.holdfast.Group;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments that name one group of a topic. */
public final class GroupArguments {
    @Parameters(index = "0", paramLabel = "TOPIC", description = "The topic.")
    private String topic = "";

    @Option(names = "--group", required = true, paramLabel = "G", description = "The consumer group.")
    private String group = "";

    @Mixin
    private final StreamKeyOption key = new StreamKeyOption();

    /** Returns the group, which must exist. */
    public Group<byte[]> find(SourceLookup sources) {
        return sources.group(topic, key, group);
    }
}
