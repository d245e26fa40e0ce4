package dev.holdfast.cli.work;

import static java.util.Objects.requireNonNull;

import dev.holdfast.Group;
import dev.holdfast.GroupOptions;
import dev.holdfast.GroupStats;
import dev.holdfast.cli.command.SourceLookup;
import dev.holdfast.cli.command.StreamKeyOption;
import dev.holdfast.cli.command.Usage;
import dev.holdfast.cli.console.Terminal;
import dev.holdfast.cli.format.Numbers;
import dev.holdfast.internal.util.Durations;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that make the worker a consumer in a topic's group. */
final class ConsumerGroupOptions {
    @Option(names = "--group", paramLabel = "G", description = "Read a topic in this group, which is made if need be.")
    private @Nullable String group;

    @Option(
            names = "--start-at",
            paramLabel = "beginning|now|ID",
            description = "Where a new group starts. Default: beginning.")
    private @Nullable String startAt;

    @Option(
            names = "--foreign-idle",
            paramLabel = "D",
            description = "Take over entries that another program leaves idle for this long. Default: 60s.")
    private @Nullable Duration foreignIdle;

    @Mixin
    private final StreamKeyOption key = new StreamKeyOption();

    boolean isGiven() {
        return group != null;
    }

    void check() {
        Usage.needs("--start-at", startAt != null, "--group", isGiven());
        Usage.needs("--foreign-idle", foreignIdle != null, "--group", isGiven());
        Usage.needs("--key", key.isGiven(), "--group", isGiven());
    }

    Group<byte[]> open(SourceLookup sources, String topic, Terminal terminal) {
        GroupOptions options = GroupOptions.defaults().startAt(position());
        options = foreignIdle == null ? options : options.foreignIdle(foreignIdle);
        Group<byte[]> opened = sources.topic(topic, key).group(requireNonNull(group), options);
        noteForeignEntries(opened.stats(), options.foreignIdle(), terminal);
        return opened;
    }

    /** Explains a wait that would otherwise look like a hang. */
    private static void noteForeignEntries(GroupStats stats, Duration foreignIdle, Terminal terminal) {
        long foreign = stats.pending() - stats.active() - stats.ready() - stats.delayed();
        if (foreign > 0) {
            terminal.note("%s pending with other programs, and will be taken over once idle for %s (--foreign-idle)."
                    .formatted(Numbers.count(foreign, "entry is", "entries are"), Durations.text(foreignIdle)));
        }
    }

    private String position() {
        if (startAt == null || startAt.equals("beginning")) {
            return GroupOptions.BEGINNING;
        }
        return startAt.equals("now") ? GroupOptions.NOW : startAt;
    }
}
