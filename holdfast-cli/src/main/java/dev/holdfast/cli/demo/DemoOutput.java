package dev.holdfast.cli.demo;

import dev.holdfast.QueueStats;
import dev.holdfast.cli.console.Progress;
import dev.holdfast.cli.console.Terminal;
import dev.holdfast.cli.format.Numbers;
import java.time.Duration;
import java.util.Locale;

/** Prints a line for each event, and between them how far the jobs have come. */
final class DemoOutput implements AutoCloseable {
    private static final int BAR_WIDTH = 20;
    private static final Duration COUNTS_PRINTED_EVERY = Duration.ofSeconds(3);

    private final Terminal terminal;
    private final EventLog events;
    private final Progress progress;
    private Duration nextCounts = COUNTS_PRINTED_EVERY;

    DemoOutput(Terminal terminal, EventLog events) {
        this.terminal = terminal;
        this.events = events;
        this.progress = new Progress(terminal);
    }

    void say(String format, Object... values) {
        String seconds = Numbers.decimal(events.elapsed().toMillis() / 1000.0, 1);
        terminal.print("%5ss  %s".formatted(seconds, String.format(Locale.ROOT, format, values)));
        terminal.flush();
    }

    void show(QueueStats stats) {
        int filled = (int) (BAR_WIDTH * (stats.completed() + stats.dead()) / Math.max(1, stats.enqueued()));
        String counts = String.format(
                Locale.ROOT,
                "[%s%s] %,5d done %2d running %3d delayed %2d dead",
                "#".repeat(filled),
                ".".repeat(BAR_WIDTH - filled),
                stats.completed(),
                stats.active(),
                stats.delayed(),
                stats.dead());
        if (terminal.isOutputOnScreen()) {
            progress.update(() -> " ".repeat(8) + counts);
        } else if (events.elapsed().compareTo(nextCounts) >= 0) {
            nextCounts = events.elapsed().plus(COUNTS_PRINTED_EVERY);
            say("%s", counts);
        }
    }

    @Override
    public void close() {
        progress.close();
    }
}
