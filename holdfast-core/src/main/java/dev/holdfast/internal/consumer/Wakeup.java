package dev.holdfast.internal.consumer;

import static java.util.Objects.requireNonNull;

import dev.holdfast.internal.util.MonotonicClock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;

/** Lets any number of threads wait for a queue's wake-ups. It starts to watch when the first one has to wait. */
final class Wakeup implements AutoCloseable {
    private final AtomicReference<CountDownLatch> next = new AtomicReference<>(new CountDownLatch(1));
    private final Map<Feed, Feed.Watch> watches = new HashMap<>();

    /** Returns the next wake-up. Take it before looking at the feed, so that one during the look is not missed. */
    CountDownLatch next() {
        return requireNonNull(next.get());
    }

    /** Returns whether all the feeds will wake it. See {@link Feed.Watch#arm()}. */
    synchronized boolean arm(List<? extends Feed> feeds) {
        boolean all = true;
        for (Feed feed : feeds) {
            all &= watches.computeIfAbsent(feed, first -> feed.watch(this::wake))
                    .arm();
        }
        return all;
    }

    /** Waits for a wake-up, or until a reading of the clock. Returns false if interrupted. */
    static boolean await(CountDownLatch wakeup, long until) {
        try {
            wakeup.await(MonotonicClock.until(until).toNanos(), TimeUnit.NANOSECONDS);
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private void wake() {
        requireNonNull(next.getAndSet(new CountDownLatch(1))).countDown();
    }

    @Override
    public synchronized void close() {
        watches.values().forEach(Feed.Watch::close);
        wake();
    }
}
