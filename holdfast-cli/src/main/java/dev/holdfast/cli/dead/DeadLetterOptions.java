package dev.holdfast.cli.dead;

import dev.holdfast.SourceId;
import dev.holdfast.admin.DeadLetter;
import dev.holdfast.admin.DeadLetters;
import dev.holdfast.cli.command.SourceLookup;
import dev.holdfast.cli.command.StreamKeyOption;
import dev.holdfast.cli.format.Numbers;
import dev.holdfast.cli.invocation.CommandFailure;
import dev.holdfast.cli.invocation.Usage;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments that say whose dead letters are meant, and which of them. */
final class DeadLetterOptions {
    @Parameters(index = "0", paramLabel = "QUEUE", description = "The queue or, with --group, the topic.")
    private String name = "";

    @Parameters(index = "1..*", paramLabel = "ID", description = "Only this job.")
    private List<String> ids = new ArrayList<>();

    @Option(names = "--all", description = "Every dead letter.")
    private boolean all;

    @Option(
            names = "--cause",
            paramLabel = "TEXT",
            description = "Only those whose error contains TEXT, or whose cause is TEXT as 'dead causes' prints it.")
    private @Nullable String cause;

    @Option(names = "--group", paramLabel = "G", description = "The group whose quarantine is meant.")
    private @Nullable String group;

    @Mixin
    private final StreamKeyOption key = new StreamKeyOption();

    @Option(names = "--json", description = "Print a JSON object a line.")
    private boolean json;

    void check() {
        Usage.needs("--key", key.isGiven(), "--group", group != null);
        Usage.excludes("--all", all, "--cause", cause != null);
        Usage.excludes("An ID", !ids.isEmpty(), all ? "--all" : "--cause", all || cause != null);
        // An unset shell variable must not turn into "purge everything".
        Usage.check(cause == null || !cause.isEmpty(), "--cause is empty, and would match every job. Use --all.");
    }

    DeadLetters open(SourceLookup sources) {
        return (group == null ? sources.queueToInspect(name) : sources.group(name, key, group)).deadLetters();
    }

    /** Returns the name of the queue, or of the topic and the group. */
    String source() {
        return (group == null ? SourceId.ofQueue(name) : SourceId.ofGroup(name, group)).toString();
    }

    List<String> ids() {
        return ids.stream().distinct().toList();
    }

    boolean all() {
        return all;
    }

    boolean hasCause() {
        return cause != null;
    }

    boolean json() {
        return json;
    }

    /** Returns the selected dead letters, read as they are consumed. */
    Stream<DeadLetter> select(DeadLetters letters) {
        if (!ids.isEmpty()) {
            return ids().stream().flatMap(id -> letters.find(id).stream());
        }
        return letters.stream().filter(this::hasTheCause);
    }

    boolean hasTheCause(DeadLetter letter) {
        return cause == null || letter.error().contains(cause) || letter.cause().equals(cause);
    }

    /** Fails if fewer jobs were found than were named. */
    void checkFound(long found) {
        long missing = ids().size() - found;
        if (missing > 0) {
            String which = ids().size() == 1 ? "'" + ids.get(0) + "' is" : Numbers.count(missing, "id is", "ids are");
            throw new CommandFailure(which + " not among the dead letters of '" + name + "'.");
        }
    }
}
