package dev.holdfast.internal.redis;

import dev.holdfast.internal.util.Futures;
import dev.holdfast.internal.util.Json;
import dev.holdfast.internal.util.Tokens;
import java.time.Duration;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Supplier;

/**
 * Numbers the calls on one set of keys, so that each can be sent again without taking effect twice. A caller has one
 * call in flight, so there are as many callers as there have been calls at once. See {@code common/call.lua}.
 */
public final class Callers {
    /** Covers the last try's wait for its reply, and a request that the network delivers late. */
    private static final Duration MARGIN = Duration.ofSeconds(15);

    private final Duration keepFor;
    private final Deque<Caller> idle = new ConcurrentLinkedDeque<>();

    /** Creates callers whose records outlive calls that are repeated for {@code timeout}. */
    public Callers(Duration timeout) {
        this.keepFor = timeout.plus(MARGIN);
    }

    /** Adds a caller and a number to {@code args}, and keeps that caller busy until {@code call} ends. */
    public <T> CompletableFuture<T> numbered(Json args, Supplier<CompletableFuture<T>> call) {
        Caller caller = Objects.requireNonNullElseGet(idle.poll(), Caller::new);
        args.put("caller", caller.name).put("call", ++caller.calls).put("keepFor", keepFor);
        return Futures.start(call).whenComplete((value, failure) -> idle.push(caller));
    }

    private static final class Caller {
        final String name = Tokens.unique(16);
        long calls;
    }
}
