package dev.holdfast.cli.dead;

import dev.holdfast.Source;
import dev.holdfast.cli.command.SourceLookup;
import dev.holdfast.cli.command.StreamKeyOption;
import dev.holdfast.cli.command.Usage;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments that say whose dead letters are meant, and how they are printed. */
final class DeadLetterSource {
    @Parameters(index = "0", paramLabel = "QUEUE", description = "The queue or, with --group, the topic.")
    private String name = "";

    @Option(names = "--group", paramLabel = "G", description = "The group whose quarantine is meant.")
    private @Nullable String group;

    @Mixin
    private final StreamKeyOption key = new StreamKeyOption();

    @Option(names = "--json", description = "Print a JSON object a line.")
    private boolean json;

    boolean json() {
        return json;
    }

    void check() {
        Usage.needs("--key", key.isGiven(), "--group", group != null);
    }

    Source<?> find(SourceLookup sources) {
        return group == null ? sources.queueToInspect(name) : sources.group(name, key, group);
    }
}
