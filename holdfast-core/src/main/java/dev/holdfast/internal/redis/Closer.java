package dev.holdfast.internal.redis;

import dev.holdfast.internal.util.Futures;
import io.lettuce.core.api.StatefulConnection;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Closes connections in the background. Lettuce logs a warning if it is shut down before such a close has ended. */
final class Closer {
    private final Queue<CompletableFuture<Void>> underWay = new ConcurrentLinkedQueue<>();

    void close(StatefulConnection<byte[], byte[]> connection) {
        underWay.removeIf(CompletableFuture::isDone);
        underWay.add(connection.closeAsync());
    }

    void awaitAll() {
        underWay.forEach(closed -> Futures.await(closed, Duration.ofSeconds(1)));
    }
}
