package dev.holdfast.internal.redis;

import dev.holdfast.internal.util.Durations;
import dev.holdfast.internal.util.Futures;
import dev.holdfast.internal.util.Ticks;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.protocol.ProtocolVersion;
import io.netty.util.HashedWheelTimer;
import io.netty.util.Timeout;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** The connections to one server. Every request is repeated through an outage, for as long as its patience lasts. */
public final class Redis implements AutoCloseable {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(2);

    private final Endpoint server;
    private final Duration timeout;
    private final RedisClient client;
    private final HashedWheelTimer timer;
    private final Outage outage;
    private final Closer closer = new Closer();
    private final Attempts.Route main;
    private final Attempts.Route renewals;
    private final Signals signals;

    private Redis(Endpoint server, Duration timeout) {
        this.server = server;
        this.timeout = timeout;
        this.client = RedisClient.create();
        client.setOptions(ClientOptions.builder()
                .autoReconnect(false)
                .protocolVersion(ProtocolVersion.RESP2)
                .timeoutOptions(TimeoutOptions.create())
                .socketOptions(SocketOptions.builder()
                        .connectTimeout(CONNECT_TIMEOUT)
                        .keepAlive(true)
                        .build())
                .build());
        this.timer = new HashedWheelTimer(new DefaultThreadFactory("holdfast-timer", true), 50, TimeUnit.MILLISECONDS);
        this.outage = new Outage(server);
        this.main = newRoute();
        this.renewals = newRoute();
        this.signals = new Signals(
                new Link<>(
                        () -> client.connectPubSubAsync(ByteArrayCodec.INSTANCE, server.uri())
                                .toCompletableFuture(),
                        closer),
                timer);
    }

    /**
     * Connects, and checks that the server is one that we can use.
     *
     * @param timeout how long a user's call is repeated
     */
    public static Redis connect(Endpoint server, Duration timeout) {
        Redis redis = new Redis(server, timeout);
        try {
            ServerCheck.run(redis, redis.main);
            return redis;
        } catch (RuntimeException e) {
            redis.close();
            throw e;
        }
    }

    /** Returns the patience of a user's call that starts now. */
    public Patience patience() {
        return Patience.until(Ticks.after(timeout));
    }

    public Duration timeout() {
        return timeout;
    }

    public CompletableFuture<Reply> send(Request request, Patience patience) {
        return Attempts.send(main, request, patience);
    }

    /** Sends a script that may answer {@code STALE}, and then repeats it after {@code refresh} has mended that. */
    public CompletableFuture<Reply> sendFresh(
            Supplier<Request> request, Supplier<CompletableFuture<?>> refresh, Patience patience) {
        return send(request.get(), patience)
                .thenCompose(reply -> reply.is("STALE")
                        ? refresh.get().thenCompose(done -> sendFresh(request, refresh, patience))
                        : CompletableFuture.completedFuture(reply));
    }

    /** Sends a user's call and waits for it. */
    public Reply call(Request request) {
        return Futures.await(send(request, patience()));
    }

    /** Sends a renewal on a connection of its own, where it never waits behind large payloads. */
    public CompletableFuture<Reply> sendRenewal(Request request, Duration lease) {
        Duration reply = Durations.min(Duration.ofSeconds(1), lease.dividedBy(3));
        return Attempts.send(renewals, request, patience().expectingReplyWithin(reply));
    }

    /** Calls {@code wake} on each message in a channel, and whenever messages may have been missed. */
    public Signals.Subscription subscribe(String channel, Runnable wake) {
        return signals.subscribe(channel, wake);
    }

    /** Returns a way to run blocking reads, on a connection of its own that is made when first needed. */
    public BlockingRead blockingRead(Runnable wake) {
        return new BlockingRead(newRoute(), wake);
    }

    private Attempts.Route newRoute() {
        Link<StatefulRedisConnection<byte[], byte[]>> link = new Link<>(
                () -> client.connectAsync(ByteArrayCodec.INSTANCE, server.uri()).toCompletableFuture(), closer);
        return new Attempts.Route(link, server, timer, outage);
    }

    @Override
    public void close() {
        signals.close();
        main.link().close();
        renewals.link().close();
        // Requests that wait for their next try must still end, and with the links closed each fails at once.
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
