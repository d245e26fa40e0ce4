package dev.holdfast.internal.redis;

import dev.holdfast.internal.util.Errors;
import dev.holdfast.internal.util.Futures;
import dev.holdfast.internal.util.MonotonicClock;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One connection, made when first needed and replaced when it is lost. Lettuce's own reconnection is off: it would
 * buffer without bound, resend behind our back, and never notice a connection that has gone silent.
 */
final class Link implements AutoCloseable {
    private final Transport transport;
    private final Supplier<CompletableFuture<Connection>> connector;
    private @Nullable CompletableFuture<Connection> current;
    private long connectingSince;
    private boolean closed;

    Link(Transport transport, Supplier<CompletableFuture<Connection>> connector) {
        this.transport = transport;
        this.connector = connector;
    }

    synchronized CompletableFuture<Connection> connection() {
        if (closed) {
            return CompletableFuture.failedFuture(new IllegalStateException("The connection has been closed."));
        }
        if (current == null || isBroken() || (!current.isDone() && Errors.mayHaveLost(connectingSince))) {
            release();
            connectingSince = MonotonicClock.now();
            current = Futures.start(connector);
        }
        return current;
    }

    /** Sends a request once, and gives the connection up if that is what failed. */
    CompletableFuture<Reply> send(Request request, Duration wait) {
        return connection()
                .thenCompose(connection -> transport
                        .send(connection, request.toCommand(false), wait)
                        .whenComplete((reply, failure) -> {
                            if (failure != null && Fault.of(failure).needsNewConnection()) {
                                discard(connection);
                            }
                        }));
    }

    /** Gives up a connection, unless it has been replaced already. */
    synchronized void discard(Connection connection) {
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
        if (current != null) {
            transport.disconnect(current);
            current = null;
        }
    }
}
