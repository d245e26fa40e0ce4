package dev.holdfast.internal.redis;

import dev.holdfast.internal.util.Futures;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Closes connections in the background. Lettuce logs a warning if it is shut down before such a close has ended. */
final class Closer {
    private final Queue<CompletableFuture<Void>> underWay = new ConcurrentLinkedQueue<>();

    /** Closes a connection once it has been made, if it ever is. */
    void close(CompletableFuture<Connection> connection) {
        underWay.removeIf(CompletableFuture::isDone);
        underWay.add(connection.thenCompose(Connection::close));
    }

    void awaitAll() {
        underWay.forEach(closed -> Futures.await(closed, Duration.ofSeconds(1)));
    }
}
