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
    private final Condition rung = lock.newCondition();
    private final AtomicLong rings = new AtomicLong();
    private final Map<Feed, Feed.Watch> watches = new HashMap<>();

    /** Returns a count to take before looking at the feed, so that a ring during the look is not missed. */
    long rings() {
        return rings.get();
    }

    /** Returns whether all the feeds will ring. See {@link Feed.Watch#arm()}. */
    synchronized boolean arm(List<? extends Feed> feeds) {
        boolean all = true;
        for (Feed feed : feeds) {
            all &= watches.computeIfAbsent(feed, first -> feed.watch(this::ring))
                    .arm();
        }
        return all;
    }

    /** Waits for a ring after the first {@code seen}, or until a reading of {@link MonotonicClock}. False if interrupted. */
    boolean await(long seen, long until) {
        lock.lock();
        try {
            long left = MonotonicClock.until(until).toNanos();
            while (rings.get() == seen && left > 0) {
                left = rung.awaitNanos(left);
            }
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        } finally {
            lock.unlock();
        }
    }

    private void ring() {
        lock.lock();
        try {
            rings.incrementAndGet();
            rung.signalAll();
        } finally {
            lock.unlock();
        }
    }

    @Override
    public synchronized void close() {
        watches.values().forEach(Feed.Watch::close);
        ring();
    }
}
