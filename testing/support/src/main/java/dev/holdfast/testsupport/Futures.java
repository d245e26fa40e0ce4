package dev.holdfast.testsupport;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;

/** Waits that fail a test instead of hanging it. */
final class Futures {
    private static final int PATIENCE_SECONDS = 30;

    private Futures() {}

    static <T> T await(Future<T> future, String event) {
        try {
            return future.get(PATIENCE_SECONDS, SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AssertionError("Interrupted while waiting for " + event, e);
        } catch (ExecutionException | TimeoutException e) {
            throw new AssertionError("Waited " + PATIENCE_SECONDS + "s in vain for " + event, e);
        }
    }
}
