package dev.holdfast.internal.consumer;

import dev.holdfast.internal.util.MonotonicClock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Lets any number of threads wait for a queue's wake-ups. It starts to watch when the first one has to wait. */
final class Wakeup implements AutoCloseable {
    private final Lock lock = new ReentrantLock();
    private final Condition woken = lock.newCondition();
    private final AtomicLong count = new AtomicLong();
    private final Map<Feed, Feed.Watch> watches = new HashMap<>();

    /** Returns a count to take before looking at the feed, so that a wake-up during the look is not missed. */
    long count() {
        return count.get();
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

    /** Waits until the count is past {@code seen}, or until a reading of the clock. Returns false if interrupted. */
    boolean await(long seen, long until) {
        lock.lock();
        try {
            long left = MonotonicClock.until(until).toNanos();
            while (count.get() == seen && left > 0) {
                left = woken.awaitNanos(left);
            }
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        } finally {
            lock.unlock();
        }
    }

    private void wake() {
        lock.lock();
        try {
            count.incrementAndGet();
            woken.signalAll();
        } finally {
            lock.unlock();
        }
    }

    @Override
    public synchronized void close() {
        watches.values().forEach(Feed.Watch::close);
        wake();
    }
}
