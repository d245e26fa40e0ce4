package dev.holdfast.server;

import java.time.Duration;

/** Waits for servers to reach a state. */
final class Await {
    private static final Duration TIMEOUT = Duration.ofMinutes(2);
    private static final int POLL_MILLIS = 25;

    private Await() {}

    /** Repeats an attempt until it throws no {@link LocalServerException}. The last one tells what was still wrong. */
    static void success(String goal, Runnable attempt) {
        long deadline = System.nanoTime() + TIMEOUT.toNanos();
        while (true) {
            try {
                attempt.run();
                return;
            } catch (LocalServerException notYet) {
                if (System.nanoTime() - deadline > 0) {
                    throw new LocalServerException(
                            "Waited " + TIMEOUT.toSeconds() + "s for " + goal + ". " + notYet.getMessage(), notYet);
                }
            }
            pause(goal);
        }
    }

    /** Fails the current attempt unless the condition holds. */
    static void require(boolean condition, LocalServer server, String otherwise) {
        if (!condition) {
            throw new LocalServerException("The server on port " + server.port() + " " + otherwise + ".");
        }
    }

    private static void pause(String goal) {
        try {
            Thread.sleep(POLL_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new LocalServerException("Interrupted while waiting for " + goal + ".", e);
        }
    }
}
