package dev.holdfast.cli.dead;

import dev.holdfast.SourceId;
import dev.holdfast.admin.DeadLetter;
import dev.holdfast.admin.DeadLetters;
import dev.holdfast.admin.Snapshot;
import dev.holdfast.admin.SweepOptions;
import dev.holdfast.cli.command.CommandFailure;
import dev.holdfast.cli.command.Usage;
import dev.holdfast.cli.format.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments that say whose dead letters are meant, and which of them. */
final class DeadLetterOptions {
    @Mixin
    final DeadLetterSource source = new DeadLetterSource();

    @Parameters(index = "1..*", paramLabel = "ID", description = "Only this job.")
    private List<String> ids = new ArrayList<>();

    @Option(names = "--all", description = "Every dead letter.")
    private boolean all;

    @Option(
            names = "--cause",
            paramLabel = "TEXT",
            description = "Only those whose error contains TEXT, or whose cause is TEXT as 'dead causes' prints it.")
    private @Nullable String cause;

    void check() {
        source.check();

        Usage.excludes("--all", all, "--cause", cause != null);
        Usage.excludes("An ID", !ids.isEmpty(), all ? "--all" : "--cause", all || cause != null);
        // An unset shell variable must not turn into "purge everything".
        Usage.check(cause == null || !cause.isEmpty(), "--cause is empty, and would match every job. Use --all.");
    }

    /** Returns whether nothing was said, not even {@code --all}. */
    boolean isEmpty() {
        return !all && cause == null && ids.isEmpty();
    }

    List<String> ids() {
        return ids.stream().distinct().toList();
    }

    /** Returns the selected dead letters, read as they are consumed. */
    Stream<DeadLetter> select(DeadLetters letters) {
        if (!ids.isEmpty()) {
            return ids().stream().flatMap(id -> letters.find(id).stream());
        }
        return letters.stream().filter(this::hasTheCause);
    }

    long count(DeadLetters letters, Snapshot snapshot) {
        return cause == null
                ? snapshot.count()
                : letters.streamWithin(snapshot).filter(this::hasTheCause).count();
    }

    SweepOptions within(Snapshot snapshot) {
        SweepOptions options = SweepOptions.defaults().within(snapshot);
        return cause == null ? options : options.filter(this::hasTheCause);
    }

    private boolean hasTheCause(DeadLetter letter) {
        return cause == null || letter.error().contains(cause) || letter.cause().equals(cause);
    }

    /** Fails if fewer jobs were found than were named. */
    void checkFound(long found, SourceId source) {
        long missing = ids().size() - found;
        if (missing > 0) {
            String which = ids().size() == 1 ? "'" + ids.get(0) + "' is" : Numbers.count(missing, "id is", "ids are");
            throw new CommandFailure(which + " not among the dead letters of '" + source.name() + "'.");
        }
    }
}
