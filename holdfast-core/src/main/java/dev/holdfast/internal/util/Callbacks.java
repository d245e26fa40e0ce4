package dev.holdfast.internal.util;

import dev.holdfast.HoldfastException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * Completes users' futures, so that what they chain to them never runs on a network thread. Producers wait while too
 * many are left to complete, or slow callbacks would fill the heap.
 */
public final class Callbacks implements Executor {
    private static final int MOST_BYTES = 8 * Limits.MIB;
    private static final long LOOK_EVERY = Duration.ofMillis(1).toNanos();
    private static final long REPLACE_AFTER = Duration.ofMillis(500).toNanos();

    private final AtomicLong waitingBytes = new AtomicLong();
    private volatile Pool threads = new Pool();
    private long lastErrorAt = Errors.lastAt();

    @Override
    public void execute(Runnable task) {
        Pool used = threads;
        used.execute(task);
        if (!used.equals(threads)) {
            used.moveTasksTo(threads);
        }
    }

    /** Runs a task that completes a future. {@code bytes} is what its callbacks may keep on the heap until then. */
    public void complete(int bytes, Runnable completion) {
        execute(() -> {
            waitingBytes.addAndGet(-bytes);
            Errors.repeat(completion);
        });
        waitingBytes.addAndGet(bytes);
    }

    /**
     * Replaces the pool once an Error has passed. A pool that has failed to start a thread goes on counting it, and may
     * never start another. One thread must call this regularly.
     */
    public void recover() {
        long errorAt = Errors.lastAt();
        if (errorAt != lastErrorAt && MonotonicClock.now() > errorAt + REPLACE_AFTER) {
            Pool old = threads;
            threads = new Pool();
            old.moveTasksTo(threads);
            lastErrorAt = errorAt;
        }
    }

    /**
     * Waits until few enough futures are left to complete. A callback never waits, since it would wait for itself.
     *
     * @throws HoldfastException if none is completed for {@code timeout}, as when they need a lock that the caller holds
     */
    public void awaitRoom(Duration timeout) {
        long waiting = waitingBytes.get();
        if (waiting <= MOST_BYTES || ForkJoinTask.getPool() instanceof Pool) {
            return;
        }
        long deadline = MonotonicClock.after(timeout);
        boolean interrupted = false;
        while (waiting > MOST_BYTES && MonotonicClock.now() < deadline) {
            interrupted |= Thread.interrupted();
            LockSupport.parkNanos(LOOK_EVERY);
            long before = waiting;
            waiting = waitingBytes.get();
            deadline = waiting == before ? deadline : MonotonicClock.after(timeout);
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        if (waiting > MOST_BYTES) {
            throw new HoldfastException(
                    "The job was not added: the callbacks of earlier jobs have made no progress for %s. Do not block in them."
                            .formatted(Durations.text(timeout)));
        }
    }

    /** It adds threads while a callback waits for another, and idle ones end by themselves. */
    private static final class Pool extends ForkJoinPool {
        Pool() {
            super(2, defaultForkJoinWorkerThreadFactory, null, true, 0, 256, 1, pool -> true, 5, TimeUnit.SECONDS);
        }

        void moveTasksTo(Pool other) {
            List<ForkJoinTask<?>> tasks = new ArrayList<>();
            drainTasksTo(tasks);
            tasks.forEach(other::execute);
        }
    }
}
