package dev.holdfast.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfast.internal.util.Futures;
import dev.holdfast.internal.util.MonotonicClock;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
 * Wake-up messages for all of a client's queues and groups, over one subscribed connection to each node. The channels
 * are sharded, so each lives on the node that serves its keys.
 */
public final class WakeChannels {
    private static final Logger LOG = LoggerFactory.getLogger(WakeChannels.class);
    private static final Duration CHECK_EVERY = Duration.ofMillis(500);
    private static final Duration PING_EVERY = Duration.ofSeconds(15);
    private static final Duration REPLY_TIMEOUT = Duration.ofSeconds(3);

    private final Topology topology;
    private final Transport transport;
    private final Map<String, Channel> channels = new ConcurrentHashMap<>();
    private final Map<Node, Subscriber> subscribers = new HashMap<>();
    private boolean supervising;

    WakeChannels(Topology topology, Transport transport) {
        this.topology = topology;
        this.transport = transport;
    }

    /** One listener's interest in a channel. */
    public final class Subscription implements AutoCloseable {
        private final Channel channel;
        private final Runnable wake;

        private Subscription(Channel channel, Runnable wake) {
            this.channel = channel;
            this.wake = wake;
        }

        /** Returns false if the server denies the channel, so that no message will ever come. */
        public boolean isAllowed() {
            return !channel.denied;
        }

        @Override
        public void close() {
            unsubscribe(this);
        }
    }

    private static final class Channel {
        final String name;
        final byte[] bytes;
        final List<Subscription> listeners = new CopyOnWriteArrayList<>();
        volatile @Nullable Subscriber subscribedOn;
        volatile boolean denied;

        /** The subscription may have ended. It may also still stand, so it must be both renewed and given up. */
        volatile boolean inDoubt;

        Channel(String name) {
            this.name = name;
            this.bytes = name.getBytes(UTF_8);
        }

        void wake() {
            listeners.forEach(listener -> listener.wake.run());
        }
    }

    synchronized Subscription subscribe(String name, Runnable wake) {
        Channel channel = channels.computeIfAbsent(name, Channel::new);
        Subscription subscription = new Subscription(channel, wake);
        channel.listeners.add(subscription);
        if (supervising) {
            check(channel);
        } else {
            supervising = true;
            supervise();
        }
        return subscription;
    }

    private synchronized void unsubscribe(Subscription subscription) {
        Channel channel = subscription.channel;
        if (channel.listeners.remove(subscription) && channel.listeners.isEmpty()) {
            channels.remove(channel.name);
            Subscriber subscriber = channel.subscribedOn;
            if (subscriber != null) {
                subscriber.send(() -> subscriber.connection.async().sunsubscribe(channel.bytes));
            }
        }
    }

    private synchronized void supervise() {
        if (!transport.isClosed()) {
            transport.later(CHECK_EVERY, this::supervise);
            subscribers.values().removeIf(subscriber -> !subscriber.connection.isOpen());
            subscribers.values().forEach(Subscriber::pingIfDue);
            channels.values().forEach(this::check);
        }
    }

    /** Subscribes a channel, unless it is subscribed on the present connection to its present node. */
    private void check(Channel channel) {
        Node node = topology.nodeFor(channel.bytes);
        // A failure to connect is left to the next check. The requests that fail alongside it report the outage.
        Futures.whenDone(node.subscriber().connection(), connection -> listen(channel, node, connection), e -> {});
    }

    private synchronized void listen(
            Channel channel, Node node, StatefulRedisPubSubConnection<byte[], byte[]> connection) {
        Subscriber known = subscribers.get(node);
        Subscriber subscriber =
                known != null && known.connection.equals(connection) ? known : new Subscriber(node, connection);
        subscribers.put(node, subscriber);
        if ((channel.inDoubt || !subscriber.equals(channel.subscribedOn)) && !channel.listeners.isEmpty()) {
            channel.subscribedOn = subscriber;
            channel.inDoubt = false;
            subscriber.subscribe(channel);
        }
    }

    /** One subscribed connection. */
    private final class Subscriber extends RedisPubSubAdapter<byte[], byte[]> {
        final Node node;
        final StatefulRedisPubSubConnection<byte[], byte[]> connection;
        long nextPing = MonotonicClock.after(PING_EVERY);

        Subscriber(Node node, StatefulRedisPubSubConnection<byte[], byte[]> connection) {
            this.node = node;
            this.connection = connection;
            connection.addListener(this);
        }

        @Override
        public void smessage(byte[] name, byte[] message) {
            Channel channel = channels.get(new String(name, UTF_8));
            if (channel != null) {
                channel.wake();
            }
        }

        /**
         * A node ends the subscriptions of a slot that it gives away. The late reply to an earlier listener's leaving
         * looks the same.
         */
        @Override
        public void sunsubscribed(byte[] name, long count) {
            Channel channel = channels.get(new String(name, UTF_8));
            if (channel != null && equals(channel.subscribedOn)) {
                channel.inDoubt = true;
            }
        }

        void subscribe(Channel channel) {
            Futures.whenDone(
                    timed(() -> connection.async().ssubscribe(channel.bytes)),
                    confirmed -> {
                        channel.denied = false;
                        // A message may have been sent before the subscription took hold.
                        channel.wake();
                    },
                    failure -> refused(channel, Fault.of(failure)));
        }

        private void refused(Channel channel, Fault fault) {
            if (fault.isPassing()) {
                channel.inDoubt = true;
                failed(fault);
            } else if (!channel.denied) {
                channel.denied = true;
                LOG.warn("Idle workers will poll: Redis denies the channel '{}' ({}).", channel.name, fault.detail());
            }
        }

        void pingIfDue() {
            if (MonotonicClock.now() >= nextPing) {
                nextPing = MonotonicClock.after(PING_EVERY);
                send(() -> connection.async().ping());
            }
        }

        <T> void send(Supplier<CompletionStage<T>> command) {
            Futures.whenDone(timed(command), reply -> {}, failure -> failed(Fault.of(failure)));
        }

        private void failed(Fault fault) {
            if (fault.needsNewConnection()) {
                node.subscriber().discard(connection);
            }
        }
    }

    private static <T> CompletableFuture<T> timed(Supplier<CompletionStage<T>> command) {
        return Futures.start(() ->
                command.get().toCompletableFuture().copy().orTimeout(REPLY_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS));
    }
}
