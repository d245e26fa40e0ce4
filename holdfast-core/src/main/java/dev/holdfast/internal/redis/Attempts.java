package dev.holdfast.internal.redis;

import dev.holdfast.HoldfastException;
import dev.holdfast.OutcomeUnknownException;
import dev.holdfast.RedisUnavailableException;
import dev.holdfast.internal.util.Backoff;
import dev.holdfast.internal.util.Durations;
import dev.holdfast.internal.util.Futures;
import dev.holdfast.internal.util.Ticks;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.protocol.AsyncCommand;
import io.netty.util.Timeout;
import io.netty.util.Timer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The tries of one request. They follow one another until Redis answers or the caller's patience ends. */
final class Attempts {
    private static final Duration SHORTEST_REPLY = Duration.ofMillis(500);
    private static final Duration LONGEST_REPLY = Duration.ofMinutes(1);

    /** What all the requests of one connection share. */
    record Route(Link<StatefulRedisConnection<byte[], byte[]>> link, Endpoint server, Timer timer, Outage outage) {}

    private final Route route;
    private final Request request;
    private final Patience patience;
    private final CompletableFuture<Reply> result = new CompletableFuture<>();
    private final Backoff backoff = new Backoff(Duration.ofMillis(50), Duration.ofMillis(500));

    // One try ends before the next starts, and the futures between them order these fields.
    private Duration replyTimeout;
    private boolean withSource;
    private boolean mayHaveRun;
    private int faults;
    private long firstFaultAt;

    private Attempts(Route route, Request request, Patience patience) {
        this.route = route;
        this.request = request;
        this.patience = patience;
        this.replyTimeout = patience.firstReply();
    }

    static CompletableFuture<Reply> send(Route route, Request request, Patience patience) {
        Attempts attempts = new Attempts(route, request, patience);
        attempts.connect();
        return attempts.result;
    }

    private void connect() {
        Futures.whenDone(route.link().connection(), this::send, failure -> retryOrFail(Fault.of(failure)));
    }

    private void send(StatefulRedisConnection<byte[], byte[]> connection) {
        Futures.whenDone(Futures.start(() -> dispatch(connection)), this::answered, e -> failed(connection, e));
    }

    private CompletableFuture<Reply> dispatch(StatefulRedisConnection<byte[], byte[]> connection) {
        AsyncCommand<byte[], byte[], Reply> command = request.toCommand(withSource);
        Duration wait = Durations.min(replyTimeout, Durations.max(patience.left(), SHORTEST_REPLY));
        Timeout silence = route.timer()
                .newTimeout(
                        expired -> command.completeExceptionally(
                                new TimeoutException("no reply within " + Durations.text(wait))),
                        wait.toNanos(),
                        TimeUnit.NANOSECONDS);
        connection.dispatch(command);
        return command.whenComplete((reply, failure) -> silence.cancel());
    }

    private void answered(Reply reply) {
        // A read that never ran into the outage cannot tell that it is over: a replica, say, still answers reads.
        if (faults > 0 || request.matters()) {
            route.outage().noteAnswer();
        }
        result.complete(reply);
    }

    private void failed(StatefulRedisConnection<byte[], byte[]> connection, Throwable failure) {
        Fault fault = Fault.of(failure);
        if (fault.code().equals("NOSCRIPT") && !withSource) {
            withSource = true;
            send(connection);
            return;
        }
        mayHaveRun |= !fault.isReply();
        if (failure instanceof TimeoutException) {
            // The link may only be slow, and a large request must get through in the end.
            replyTimeout = Durations.min(replyTimeout.multipliedBy(2), LONGEST_REPLY);
        }
        if (fault.needsNewConnection()) {
            route.link().discard(connection);
        }
        retryOrFail(fault);
    }

    private void retryOrFail(Fault fault) {
        if (!fault.isPassing() || patience.left().isZero() || route.link().isClosed()) {
            result.completeExceptionally(exception(fault));
        } else if (faults++ == 0) {
            firstFaultAt = Ticks.now();
            // One lost connection is no outage: servers and proxies close idle ones.
            connect();
        } else {
            route.outage().noteFault(fault, firstFaultAt);
            retryLater(fault);
        }
    }

    private void retryLater(Fault fault) {
        try {
            route.timer().newTimeout(expired -> connect(), backoff.next().toNanos(), TimeUnit.NANOSECONDS);
        } catch (IllegalStateException timerStopped) {
            result.completeExceptionally(exception(fault));
        }
    }

    private HoldfastException exception(Fault fault) {
        String message = route.link().isClosed() ? "Holdfast has been closed." : fault.describe(route.server());
        if (mayHaveRun && request.matters()) {
            return new OutcomeUnknownException("The outcome is unknown. " + message, fault.safeCause());
        }
        return fault.isPassing()
                ? new RedisUnavailableException(message, fault.safeCause())
                : new HoldfastException(message, fault.safeCause());
    }
}
