package dev.holdfast.internal.store;

import dev.holdfast.Enqueued;
import dev.holdfast.RedisUnavailableException;
import dev.holdfast.internal.redis.RetryDeadline;
import dev.holdfast.internal.util.Background;
import dev.holdfast.internal.util.Futures;
import dev.holdfast.internal.util.Json;
import dev.holdfast.internal.util.Limits;
import dev.holdfast.internal.util.MonotonicClock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.function.UnaryOperator;

/**
 * Sends the enqueues of one partition, or the publishes of one topic. One call is in flight at a time, so jobs arrive
 * in the order in which they were submitted, through retries too. Whatever is submitted meanwhile shares the next call:
 * batches form by themselves under load, and no timer waits to fill one.
 *
 * @param <I> an encoded job
 */
public final class Appender<I extends Appender.Item> {
    /** Stands among a call's results for a job that a full queue refused. It equals no real result. */
    public static final Enqueued NO_ROOM = new Enqueued("", Enqueued.Outcome.KEPT);

    private static final int BUFFER_BYTES = 32 * Limits.MIB;

    /** Roughly what a waiting job takes on the heap beside its payload. */
    private static final int OVERHEAD_BYTES = 200;

    /** An encoded job. */
    public interface Item {
        int size();

        /** Returns how long its producer waits if the queue is full. */
        default Duration waitForRoom() {
            return Duration.ZERO;
        }
    }

    /** Makes the one script call that adds some items. {@code args} holds what is the same for jobs and entries. */
    public interface Sender<I> {
        CompletableFuture<List<Enqueued>> send(List<I> items, Json args, RetryDeadline deadline);
    }

    /** Items that go in the same call, and share its outcome. */
    private record PendingAppend<I>(List<I> items, int bytes, long deadline, CompletableFuture<List<Enqueued>> result) {
        int room() {
            return Math.min(bytes + OVERHEAD_BYTES * items.size(), BUFFER_BYTES);
        }
    }

    private final ScriptRunner scripts;
    private final Sender<I> sender;
    private final Duration timeout;
    private final Semaphore room = new Semaphore(BUFFER_BYTES, true);

    // Guarded by this.
    private final Deque<PendingAppend<I>> waiting = new ArrayDeque<>();
    private boolean sending;
    private CompletableFuture<?> newest = CompletableFuture.completedFuture(null);

    public Appender(ScriptRunner scripts, Sender<I> sender) {
        this.scripts = scripts;
        this.sender = sender;
        this.timeout = scripts.redis().timeout();
    }

    public ScriptRunner scripts() {
        return scripts;
    }

    public Enqueued append(I item) {
        return Futures.await(submit(List.of(item), item.size())).get(0);
    }

    /** Completes the future on {@code callbacks}, so that what users chain to it never runs on a network thread. */
    public CompletableFuture<Enqueued> appendAsync(I item, Executor callbacks, UnaryOperator<Enqueued> check) {
        CompletableFuture<Enqueued> result = new CompletableFuture<>();
        Futures.whenDone(
                submit(List.of(item), item.size()).thenApply(added -> check.apply(added.get(0))),
                added -> callbacks.execute(() -> result.complete(added)),
                failure -> callbacks.execute(() -> result.completeExceptionally(failure)));
        return result;
    }

    /** Returns a future that ends once everything submitted so far has ended. */
    public synchronized CompletableFuture<?> flushed() {
        return newest;
    }

    /** Makes one call at once, past whatever waits here. A relay does, since it keeps its own order. */
    public CompletableFuture<List<Enqueued>> sendNow(List<I> items, Json args, RetryDeadline deadline) {
        int largest = 0;
        for (I item : items) {
            largest = Math.max(largest, item.size());
        }
        return sender.send(items, args.put("largest", largest), deadline);
    }

    public static boolean fits(int items, int bytes, int moreItems, int moreBytes) {
        return items == 0 || (items + moreItems <= Limits.CALL_JOBS && bytes + moreBytes <= Limits.CALL_BYTES);
    }

    CompletableFuture<List<Enqueued>> submit(List<I> items, int bytes) {
        PendingAppend<I> append =
                new PendingAppend<>(items, bytes, MonotonicClock.after(timeout), new CompletableFuture<>());
        room.acquireUninterruptibly(append.room());
        synchronized (this) {
            waiting.add(append);
            newest = append.result();
            if (sending) {
                return append.result();
            }
            sending = true;
        }
        sendNext();
        return append.result();
    }

    private void sendNext() {
        List<PendingAppend<I>> appends = new ArrayList<>();
        List<I> items = new ArrayList<>();
        synchronized (this) {
            int bytes = 0;
            for (PendingAppend<I> next = waiting.peek();
                    next != null && fits(items.size(), bytes, next.items().size(), next.bytes());
                    next = waiting.peek()) {
                appends.add(waiting.remove());
                items.addAll(next.items());
                bytes += next.bytes();
            }
            sending = !appends.isEmpty();
        }
        if (!appends.isEmpty()) {
            RetryDeadline retryDeadline = RetryDeadline.until(appends.get(0).deadline());
            Futures.whenDone(
                    Futures.start(() -> sendNow(items, new Json(), retryDeadline)),
                    results -> succeeded(appends, results),
                    failure -> failed(appends, failure));
        }
    }

    private void succeeded(List<PendingAppend<I>> appends, List<Enqueued> results) {
        // Redis works on the next call while the callers of this one are woken.
        sendNext();
        int from = 0;
        for (PendingAppend<I> append : appends) {
            room.release(append.room());
            append.result().complete(results.subList(from, from + append.items().size()));
            from += append.items().size();
        }
    }

    private void failed(List<PendingAppend<I>> appends, Throwable failure) {
        List<PendingAppend<I>> ended = new ArrayList<>(appends);
        synchronized (this) {
            // The call ended at its oldest append's deadline. If it had no effect, younger ones get their full time.
            while (failure instanceof RedisUnavailableException
                    && ended.size() > 1
                    && ended.get(ended.size() - 1).deadline() > MonotonicClock.now()) {
                waiting.addFirst(ended.remove(ended.size() - 1));
            }
        }
        for (PendingAppend<I> append : ended) {
            room.release(append.room());
            append.result().completeExceptionally(failure);
        }
        // A send may fail on the spot, so going on from this stack could overflow it.
        Background.runAfter(Duration.ZERO, this::sendNext);
    }
}
