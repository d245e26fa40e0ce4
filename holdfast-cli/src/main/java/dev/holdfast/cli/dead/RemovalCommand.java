package dev.holdfast.cli.dead;

import dev.holdfast.Holdfast;
import dev.holdfast.admin.DeadLetter;
import dev.holdfast.admin.DeadLetters;
import dev.holdfast.cli.catalog.Catalog;
import dev.holdfast.cli.console.Progress;
import dev.holdfast.cli.console.Terminal;
import dev.holdfast.cli.format.JsonLine;
import dev.holdfast.cli.invocation.Invocation;
import dev.holdfast.cli.invocation.Usage;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.LongConsumer;
import picocli.CommandLine.Mixin;

/** What retrying and purging share: both take the selected jobs out of the dead letters, and count them. */
abstract class RemovalCommand implements Runnable {
    private static final int BATCH = 500;

    private final Invocation invocation;
    private final String done;

    @Mixin
    private final DeadLetterOptions options = new DeadLetterOptions();

    /** Creates a command that reports its result with the word {@code done}, such as "retried". */
    RemovalCommand(Invocation invocation, String done) {
        this.invocation = invocation;
        this.done = done;
    }

    abstract long remove(DeadLetters letters, List<String> ids);

    abstract long removeAll(DeadLetters letters, LongConsumer progress);

    @Override
    public final void run() {
        options.check();
        Usage.check(
                options.all() || options.hasCause() || !options.ids().isEmpty(),
                "Say which dead letters are meant: give their ids, --cause TEXT or --all.");
        Terminal terminal = invocation.terminal();
        long count;
        try (Holdfast holdfast = invocation.server().connect();
                Progress progress = new Progress(terminal)) {
            DeadLetters letters = options.open(new Catalog(holdfast, terminal));
            count = removeSelected(letters, total -> progress.update(() -> describe(total)));
        }
        terminal.print(options.json() ? new JsonLine().put(done, count).toString() : describe(count));
        options.checkFound(count);
    }

    private long removeSelected(DeadLetters letters, LongConsumer progress) {
        if (options.all()) {
            return removeAll(letters, progress);
        }
        Iterator<String> ids = options.hasCause()
                ? options.select(letters).map(DeadLetter::id).iterator()
                : options.ids().iterator();
        long total = 0;
        while (ids.hasNext()) {
            List<String> batch = new ArrayList<>();
            while (batch.size() < BATCH && ids.hasNext()) {
                batch.add(ids.next());
            }
            total += remove(letters, batch);
            progress.accept(total);
        }
        return total;
    }

    private String describe(long count) {
        return count + " " + done;
    }
}
