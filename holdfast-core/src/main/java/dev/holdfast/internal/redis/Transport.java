package dev.holdfast.internal.redis;

import dev.holdfast.HoldfastException;
import dev.holdfast.internal.util.Durations;
import dev.holdfast.internal.util.Futures;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.protocol.AsyncCommand;
import io.lettuce.core.protocol.ProtocolVersion;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import io.netty.util.HashedWheelTimer;
import io.netty.util.Timeout;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Lettuce, set up for single connections with no life of their own, and a timer. */
final class Transport implements AutoCloseable {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(2);

    private final Consumer<HoldfastException> onFault;
    private final RedisClient client = RedisClient.create();
    private final HashedWheelTimer timer =
            new HashedWheelTimer(new DefaultThreadFactory("holdfast-timer", true), 50, TimeUnit.MILLISECONDS);
    private final Closer closer = new Closer();
    private volatile boolean closed;

    Transport(TlsMaterial tls, Consumer<HoldfastException> onFault) {
        this.onFault = onFault;
        client.setOptions(ClientOptions.builder()
                .autoReconnect(false)
                .protocolVersion(ProtocolVersion.RESP2)
                .sslOptions(tls.options())
                .timeoutOptions(TimeoutOptions.create())
                .socketOptions(SocketOptions.builder()
                        .connectTimeout(CONNECT_TIMEOUT)
                        .keepAlive(true)
                        .build())
                .build());
    }

    Link<StatefulRedisConnection<byte[], byte[]>> link(RedisURI uri) {
        return new Link<>(() -> whileOpen(() -> client.connectAsync(ByteArrayCodec.INSTANCE, uri)), closer);
    }

    Link<StatefulRedisPubSubConnection<byte[], byte[]>> subscriberLink(RedisURI uri) {
        return new Link<>(() -> whileOpen(() -> client.connectPubSubAsync(ByteArrayCodec.INSTANCE, uri)), closer);
    }

    private <C> CompletableFuture<C> whileOpen(Supplier<CompletionStage<C>> connect) {
        return closed
                ? CompletableFuture.failedFuture(new IllegalStateException("Holdfast has been closed."))
                : connect.get().toCompletableFuture();
    }

    /** Sends a command once. It fails with a {@link TimeoutException} if no reply comes in time. */
    CompletableFuture<Reply> send(
            StatefulRedisConnection<byte[], byte[]> connection,
            AsyncCommand<byte[], byte[], Reply> command,
            Duration wait) {
        Timeout silence;
        try {
            silence = timer.newTimeout(
                    expired -> command.completeExceptionally(
                            new TimeoutException("no reply within " + Durations.text(wait))),
                    wait.toNanos(),
                    TimeUnit.NANOSECONDS);
        } catch (IllegalStateException timerStopped) {
            command.completeExceptionally(timerStopped);
            return command;
        }
        connection.dispatch(command);
        return command.whenComplete((reply, failure) -> silence.cancel());
    }

    /** Runs a task after a delay, or when this closes. Returns false, and never runs it, if this is closed. */
    synchronized boolean later(Duration delay, Runnable task) {
        // The lock orders this before the timer's stop, which would miss a task that is added at the same moment.
        if (!closed) {
            timer.newTimeout(expired -> task.run(), delay.toNanos(), TimeUnit.NANOSECONDS);
        }
        return !closed;
    }

    /** Passes on the news of a failed try, unless closing is what made it fail. */
    void report(Fault fault, Address server) {
        if (!isClosed()) {
            onFault.accept(fault.toException(server));
        }
    }

    boolean isClosed() {
        return closed;
    }

    /** Refuses new connections. Call it before closing the links, so that no request makes another. */
    synchronized void beginClose() {
        closed = true;
    }

    @Override
    public void close() {
        // Requests that wait for their next try must still end, and each now fails at once.
        for (Timeout waiting : timer.stop()) {
            try {
                waiting.task().run(waiting);
            } catch (Exception e) {
                throw new IllegalStateException("A request could not be ended.", e);
            }
        }
        closer.awaitAll();
        Futures.await(client.shutdownAsync(0, 2, TimeUnit.SECONDS), Duration.ofSeconds(5));
    }
}
