package dev.holdfast.cli.console;

import java.time.Duration;
import java.util.function.Supplier;

/** A line on standard error that tells how far long work has come. It appears only on a screen. */
public final class Progress implements AutoCloseable {
    private static final Duration FIRST_SHOWN_AFTER = Duration.ofMillis(500);
    private static final Duration REDRAWN_EVERY = Duration.ofMillis(100);

    private final Terminal terminal;
    private long nextDrawNanos = System.nanoTime() + FIRST_SHOWN_AFTER.toNanos();

    /** Starts the clock. Work that ends soon shows nothing. */
    public Progress(Terminal terminal) {
        this.terminal = terminal;
    }

    /** Shows a line, unless the last one is too recent. */
    public void update(Supplier<String> line) {
        long now = System.nanoTime();
        if (now - nextDrawNanos >= 0) {
            nextDrawNanos = now + REDRAWN_EVERY.toNanos();
            terminal.showStatus(line.get());
        }
    }

    /** Shows a line at once, before work that will not report back. */
    public void show(String line) {
        terminal.showStatus(line);
    }

    @Override
    public void close() {
        terminal.clearStatus();
    }
}
