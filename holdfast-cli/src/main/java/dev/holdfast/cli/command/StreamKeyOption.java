package dev.holdfast.cli.command;

import dev.holdfast.TopicOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that names a topic's stream. */
public final class StreamKeyOption {
    @Option(
            names = "--key",
            paramLabel = "KEY",
            description = "The key of the topic's stream. Default: its name, behind any namespace.")
    private @Nullable String key;

    /** Returns whether a key was named. */
    public boolean isGiven() {
        return key != null;
    }

    TopicOptions topicOptions() {
        return key == null ? TopicOptions.defaults() : TopicOptions.defaults().key(key);
    }
}
