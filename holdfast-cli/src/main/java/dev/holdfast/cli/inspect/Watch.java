package dev.holdfast.cli.inspect;

import dev.holdfast.RedisUnavailableException;
import dev.holdfast.cli.command.Invocation;
import dev.holdfast.cli.console.Terminal;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Shows a report again and again, until a signal comes or its reader has gone. */
final class Watch {
    /** How long a report may wait for Redis. Until then stale counts stand unremarked, and Ctrl-C has to wait. */
    static final Duration TIMEOUT = Duration.ofSeconds(3);

    private Watch() {}

    /**
     * Runs the loop, which rides out an outage of Redis.
     *
     * @param forPeople whether each report replaces the last on a screen, and elsewhere has a blank line after it
     */
    static void run(Invocation invocation, Duration interval, boolean forPeople, Supplier<List<String>> report)
            throws InterruptedException {
        Terminal terminal = invocation.terminal();
        CountDownLatch stopped = new CountDownLatch(1);
        invocation.stop().listen(stopped::countDown);
        boolean away = false;
        do {
            try {
                show(terminal, report.get(), forPeople);
                away = false;
            } catch (RedisUnavailableException e) {
                if (!away) {
                    terminal.note(e.getMessage() + " Still watching.");
                }
                away = true;
            }
        } while (terminal.isOutputOpen() && !stopped.await(interval.toMillis(), TimeUnit.MILLISECONDS));
    }

    private static void show(Terminal terminal, List<String> lines, boolean forPeople) {
        if (forPeople) {
            terminal.clearScreen();
        }
        lines.forEach(terminal::print);
        if (forPeople && !terminal.isOutputOnScreen()) {
            terminal.print("");
        }
        terminal.flush();
    }
}
