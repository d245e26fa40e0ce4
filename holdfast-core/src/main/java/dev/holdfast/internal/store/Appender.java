package dev.holdfast.internal.store;

import dev.holdfast.Enqueued;
import dev.holdfast.RedisUnavailableException;
import dev.holdfast.internal.redis.RetryDeadline;
import dev.holdfast.internal.util.Futures;
import dev.holdfast.internal.util.Limits;
import dev.holdfast.internal.util.MonotonicClock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Semaphore;
import java.util.function.BiFunction;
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

    /** Items that go in the same call, and share its outcome. */
    private record Parcel<I>(List<I> items, int bytes, long deadline, CompletableFuture<List<Enqueued>> result) {
        int room() {
            return Math.min(bytes + OVERHEAD_BYTES * items.size(), BUFFER_BYTES);
        }
    }

    private final BiFunction<List<I>, RetryDeadline, CompletableFuture<List<Enqueued>>> sender;
    private final Duration timeout;
    private final Semaphore room = new Semaphore(BUFFER_BYTES, true);

    // Guarded by this.
    private final Deque<Parcel<I>> waiting = new ArrayDeque<>();
    private boolean sending;
    private CompletableFuture<?> newest = CompletableFuture.completedFuture(null);

    public Appender(BiFunction<List<I>, RetryDeadline, CompletableFuture<List<Enqueued>>> sender, Duration timeout) {
        this.sender = sender;
        this.timeout = timeout;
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

    static boolean fits(int items, int bytes, int moreItems, int moreBytes) {
        return items == 0 || (items + moreItems <= Limits.CALL_JOBS && bytes + moreBytes <= Limits.CALL_BYTES);
    }

    CompletableFuture<List<Enqueued>> submit(List<I> items, int bytes) {
        Parcel<I> parcel = new Parcel<>(items, bytes, MonotonicClock.after(timeout), new CompletableFuture<>());
        room.acquireUninterruptibly(parcel.room());
        synchronized (this) {
            waiting.add(parcel);
            newest = parcel.result();
            if (sending) {
                return parcel.result();
            }
            sending = true;
        }
        sendNext();
        return parcel.result();
    }

    private void sendNext() {
        List<Parcel<I>> parcels = new ArrayList<>();
        List<I> items = new ArrayList<>();
        synchronized (this) {
            int bytes = 0;
            for (Parcel<I> next = waiting.peek();
                    next != null && fits(items.size(), bytes, next.items().size(), next.bytes());
                    next = waiting.peek()) {
                parcels.add(waiting.remove());
                items.addAll(next.items());
                bytes += next.bytes();
            }
            sending = !parcels.isEmpty();
        }
        if (!parcels.isEmpty()) {
            RetryDeadline retryDeadline = RetryDeadline.until(parcels.get(0).deadline());
            Futures.whenDone(
                    Futures.start(() -> sender.apply(items, retryDeadline)),
                    results -> succeeded(parcels, results),
                    failure -> failed(parcels, failure));
        }
    }

    private void succeeded(List<Parcel<I>> parcels, List<Enqueued> results) {
        // Redis works on the next call while the callers of this one are woken.
        sendNext();
        int from = 0;
        for (Parcel<I> parcel : parcels) {
            room.release(parcel.room());
            parcel.result().complete(results.subList(from, from + parcel.items().size()));
            from += parcel.items().size();
        }
    }

    private void failed(List<Parcel<I>> parcels, Throwable failure) {
        List<Parcel<I>> ended = new ArrayList<>(parcels);
        synchronized (this) {
            // The call ended at its oldest parcel's deadline. If it had no effect, younger ones get their full time.
            while (failure instanceof RedisUnavailableException
                    && ended.size() > 1
                    && ended.get(ended.size() - 1).deadline() > MonotonicClock.now()) {
                waiting.addFirst(ended.remove(ended.size() - 1));
            }
        }
        for (Parcel<I> parcel : ended) {
            room.release(parcel.room());
            parcel.result().completeExceptionally(failure);
        }
        // A send may fail on the spot, so going on from this stack could overflow it.
        ForkJoinPool.commonPool().execute(this::sendNext);
    }
}
