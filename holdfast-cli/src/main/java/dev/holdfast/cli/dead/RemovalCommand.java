package dev.holdfast.cli.dead;

import dev.holdfast.Holdfast;
import dev.holdfast.admin.DeadLetter;
import dev.holdfast.admin.DeadLetters;
import dev.holdfast.admin.Snapshot;
import dev.holdfast.admin.SweepOptions;
import dev.holdfast.cli.command.PurgeQuestion;
import dev.holdfast.cli.command.SourceLookup;
import dev.holdfast.cli.console.Progress;
import dev.holdfast.cli.console.Terminal;
import dev.holdfast.cli.format.JsonLine;
import dev.holdfast.cli.invocation.Invocation;
import dev.holdfast.cli.invocation.Usage;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What retrying and purging share: both take the selected jobs out of the dead letters, and count them. */
abstract class RemovalCommand implements Runnable {
    private static final String NOUN = "dead letter";

    private final Invocation invocation;
    private final String done;

    @Mixin
    private final DeadLetterOptions options = new DeadLetterOptions();

    @Option(names = "--rate", paramLabel = "N", description = "With --all or --cause, at most N a second.")
    private @Nullable Integer rate;

    /** Creates a command that reports its result with the word {@code done}, such as "retried". */
    RemovalCommand(Invocation invocation, String done) {
        this.invocation = invocation;
        this.done = done;
    }

    abstract long remove(DeadLetters letters, List<String> ids);

    abstract long removeAll(DeadLetters letters, SweepOptions options);

    /** Returns the question that must be answered first, if there is one. */
    Optional<PurgeQuestion> question(Terminal terminal) {
        return Optional.empty();
    }

    @Override
    public final void run() {
        options.check();
        Usage.check(
                options.all() || options.hasCause() || !options.ids().isEmpty(),
                "Say which dead letters are meant: give their ids, --cause TEXT or --all.");
        Usage.excludes("An ID", !options.ids().isEmpty(), "--rate", rate != null);
        Usage.check(rate == null || rate >= 1, "--rate must be at least 1.");
        Terminal terminal = invocation.terminal();
        long count;
        try (Holdfast holdfast = invocation.server().connect();
                Progress progress = new Progress(terminal)) {
            DeadLetters letters = options.open(new SourceLookup(holdfast, terminal));
            count = options.ids().isEmpty() ? sweep(letters, terminal, progress) : removeNamed(letters, terminal);
        }
        terminal.print(options.json() ? new JsonLine().put(done, count).toString() : describe(count));
        options.checkFound(count);
    }

    private long removeNamed(DeadLetters letters, Terminal terminal) {
        PurgeQuestion question = question(terminal).orElse(null);
        if (question == null) {
            return remove(letters, options.ids());
        }
        List<String> found = options.select(letters).map(DeadLetter::id).toList();
        question.ask(terminal, found.size(), NOUN, options.source());
        return remove(letters, found);
    }

    private long sweep(DeadLetters letters, Terminal terminal, Progress progress) {
        Snapshot snapshot = letters.snapshot();
        question(terminal).ifPresent(question -> {
            progress.show("Counting");
            long count = options.hasCause()
                    ? letters.streamWithin(snapshot)
                            .filter(options::hasTheCause)
                            .count()
                    : snapshot.count();
            question.ask(terminal, count, NOUN, options.source());
        });
        SweepOptions sweep =
                SweepOptions.defaults().within(snapshot).progress(total -> progress.update(() -> describe(total)));
        if (options.hasCause()) {
            sweep = sweep.filter(options::hasTheCause);
        }
        return removeAll(letters, rate == null ? sweep : sweep.rate(rate));
    }

    private String describe(long count) {
        return count + " " + done;
    }
}
