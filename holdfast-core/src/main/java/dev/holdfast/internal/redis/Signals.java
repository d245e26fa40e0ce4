package dev.holdfast.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfast.internal.util.Futures;
import dev.holdfast.internal.util.Ticks;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import io.netty.util.Timer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Wake-up messages for all of a client's queues and groups, over one subscribed connection. Sharded channels are used,
 * because they follow their keys' slot.
 */
public final class Signals implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Signals.class);
    private static final Duration CHECK_EVERY = Duration.ofMillis(500);
    private static final Duration PING_EVERY = Duration.ofSeconds(15);
    private static final Duration REPLY_TIMEOUT = Duration.ofSeconds(3);

    private final Link<StatefulRedisPubSubConnection<byte[], byte[]>> link;
    private final Timer timer;
    private final Map<String, List<Subscription>> subscriptions = new ConcurrentHashMap<>();
    private final Set<String> denied = ConcurrentHashMap.newKeySet();

    private @Nullable StatefulRedisPubSubConnection<byte[], byte[]> subscribed;
    private boolean supervising;
    private long nextPing;

    Signals(Link<StatefulRedisPubSubConnection<byte[], byte[]>> link, Timer timer) {
        this.link = link;
        this.timer = timer;
    }

    /** One listener's interest in a channel. */
    public final class Subscription implements AutoCloseable {
        private final String channel;
        private final Runnable wake;

        private Subscription(String channel, Runnable wake) {
            this.channel = channel;
            this.wake = wake;
        }

        /** Returns false if the server denies the channel, so that no message will ever come. */
        public boolean isAllowed() {
            return !denied.contains(channel);
        }

        @Override
        public void close() {
            unsubscribe(this);
        }
    }

    synchronized Subscription subscribe(String channel, Runnable wake) {
        Subscription subscription = new Subscription(channel, wake);
        List<Subscription> listeners = subscriptions.computeIfAbsent(channel, c -> new CopyOnWriteArrayList<>());
        listeners.add(subscription);
        if (listeners.size() == 1 && subscribed != null) {
            listen(subscribed, channel);
        }
        if (!supervising) {
            supervising = true;
            supervise();
        }
        return subscription;
    }

    private synchronized void unsubscribe(Subscription subscription) {
        List<Subscription> listeners = subscriptions.get(subscription.channel);
        if (listeners != null && listeners.remove(subscription) && listeners.isEmpty()) {
            subscriptions.remove(subscription.channel);
            StatefulRedisPubSubConnection<byte[], byte[]> connection = subscribed;
            if (connection != null && !denied.remove(subscription.channel)) {
                byte[] name = subscription.channel.getBytes(UTF_8);
                expectReply(connection, () -> connection.async().sunsubscribe(name));
            }
        }
    }

    private void supervise() {
        if (!link.isClosed()) {
            timer.newTimeout(expired -> supervise(), CHECK_EVERY.toMillis(), TimeUnit.MILLISECONDS);
            // A failure to connect is left to the next check. The requests that fail alongside it report the outage.
            Futures.whenDone(link.connection(), this::check, failure -> {});
        }
    }

    private synchronized void check(StatefulRedisPubSubConnection<byte[], byte[]> connection) {
        if (!connection.equals(subscribed)) {
            subscribed = connection;
            nextPing = Ticks.after(PING_EVERY);
            connection.addListener(new RedisPubSubAdapter<>() {
                @Override
                public void smessage(byte[] channel, byte[] message) {
                    wake(new String(channel, UTF_8));
                }
            });
            subscriptions.keySet().forEach(channel -> listen(connection, channel));
        } else if (Ticks.now() >= nextPing) {
            nextPing = Ticks.after(PING_EVERY);
            expectReply(connection, () -> connection.async().ping());
        }
    }

    private void listen(StatefulRedisPubSubConnection<byte[], byte[]> connection, String channel) {
        Futures.whenDone(
                timed(() -> connection.async().ssubscribe(channel.getBytes(UTF_8))),
                confirmed -> {
                    denied.remove(channel);
                    // A message may have been sent before the subscription took hold.
                    wake(channel);
                },
                failure -> {
                    Fault fault = Fault.of(failure);
                    if (fault.isPassing()) {
                        link.discard(connection);
                    } else if (denied.add(channel)) {
                        LOG.warn(
                                "Idle workers will poll: Redis denies the channel '{}' ({}).", channel, fault.detail());
                    }
                });
    }

    private <T> void expectReply(
            StatefulRedisPubSubConnection<byte[], byte[]> connection, Supplier<CompletionStage<T>> command) {
        Futures.whenDone(timed(command), reply -> {}, failure -> {
            if (Fault.of(failure).isPassing()) {
                link.discard(connection);
            }
        });
    }

    private static <T> CompletableFuture<T> timed(Supplier<CompletionStage<T>> command) {
        return Futures.start(() ->
                command.get().toCompletableFuture().copy().orTimeout(REPLY_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS));
    }

    private void wake(String channel) {
        subscriptions.getOrDefault(channel, List.of()).forEach(subscription -> subscription.wake.run());
    }

    @Override
    public void close() {
        link.close();
    }
}
