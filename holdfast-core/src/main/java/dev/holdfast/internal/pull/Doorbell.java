package dev.holdfast.internal.pull;

import dev.holdfast.internal.feed.Feed;
import dev.holdfast.internal.util.Ticks;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Lets any number of threads wait for a feed's wake-ups. It starts to watch when the first one has to wait. */
final class Doorbell implements AutoCloseable {
    private final Feed feed;
    private final Lock lock = new ReentrantLock();
    private final Condition rung = lock.newCondition();
    private final AtomicLong rings = new AtomicLong();
    private Feed.@Nullable Watch watch;

    Doorbell(Feed feed) {
        this.feed = feed;
    }

    /** Returns a count to take before looking at the feed, so that a ring during the look is not missed. */
    long rings() {
        return rings.get();
    }

    /** See {@link Feed.Watch#arm()}. */
    synchronized boolean arm() {
        if (watch == null) {
            watch = feed.watch(this::ring);
        }
        return watch.arm();
    }

    /** Waits for a ring after the first {@code seen}, or until a reading of {@link Ticks}. False if interrupted. */
    boolean await(long seen, long until) {
        lock.lock();
        try {
            long left = Ticks.until(until).toNanos();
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
        if (watch != null) {
            watch.close();
        }
        ring();
    }
}
