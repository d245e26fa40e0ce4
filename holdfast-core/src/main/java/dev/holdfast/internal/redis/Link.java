package dev.holdfast.internal.redis;

import dev.holdfast.internal.util.Futures;
import io.lettuce.core.api.StatefulConnection;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One connection, made when first needed and replaced when it is lost. Lettuce's own reconnection is off: it would
 * buffer without bound, resend behind our back, and never notice a connection that has gone silent.
 */
final class Link<C extends StatefulConnection<byte[], byte[]>> implements AutoCloseable {
    private final Supplier<CompletableFuture<C>> connector;
    private final Closer closer;
    private @Nullable CompletableFuture<C> current;
    private boolean closed;

    Link(Supplier<CompletableFuture<C>> connector, Closer closer) {
        this.connector = connector;
        this.closer = closer;
    }

    synchronized CompletableFuture<C> connection() {
        if (closed) {
            return CompletableFuture.failedFuture(new IllegalStateException("The connection has been closed."));
        }
        if (current == null || isBroken()) {
            release();
            current = Futures.start(connector);
        }
        return current;
    }

    /** Gives up a connection, unless it has been replaced already. */
    synchronized void discard(C connection) {
        if (current != null
                && Futures.valueNow(current).filter(connection::equals).isPresent()) {
            release();
        }
    }

    /** Returns whether the last connection has failed or been lost. */
    synchronized boolean isBroken() {
        return current != null
                && current.isDone()
                && (current.isCompletedExceptionally() || !current.join().isOpen());
    }

    @Override
    public synchronized void close() {
        closed = true;
        release();
    }

    private void release() {
        CompletableFuture<C> old = current;
        current = null;
        if (old != null) {
            closer.close(old);
        }
    }
}
