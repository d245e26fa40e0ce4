package dev.holdfast.internal.worker;

import dev.holdfast.internal.util.Errors;
import dev.holdfast.internal.util.Threads;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The threads that handlers run on: a virtual one for each slot where the JVM has them, and otherwise a pool. A new
 * virtual thread for each job would cost a drain 40% of its speed.
 */
final class HandlerPool implements AutoCloseable {
    private static final String THREAD_NAME = "holdfast-handler";

    /** A small worker may leave this many stuck threads behind, and a larger one as many as it has slots. */
    private static final int LEAST_STUCK_LIMIT = 16;

    private final int slots;
    private final int stuckLimit;
    private final @Nullable ClassLoader classLoader = Thread.currentThread().getContextClassLoader();
    private final @Nullable ThreadPoolExecutor platformThreads;
    private final Executor executor;
    private final ScheduledThreadPoolExecutor timers =
            Threads.withDaemons("holdfast-alarm", new ScheduledThreadPoolExecutor(1));
    private final Set<Run<?>> interrupted = ConcurrentHashMap.newKeySet();
    private final AtomicInteger stuck = new AtomicInteger();
    private final Runnable resize = this::resize;

    HandlerPool(int slots) {
        this.slots = slots;
        this.stuckLimit = Math.max(slots, LEAST_STUCK_LIMIT);
        ThreadFactory virtual = virtualThreads();
        if (virtual != null) {
            this.platformThreads = null;
            this.executor = task -> virtual.newThread(task).start();
        } else {
            this.platformThreads = Threads.withDaemons(
                    THREAD_NAME,
                    new ThreadPoolExecutor(slots, Integer.MAX_VALUE, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>()));
            platformThreads.allowCoreThreadTimeOut(true);
            this.executor = platformThreads;
        }
        timers.setRemoveOnCancelPolicy(true);
        // A run may still be ended from outside while the worker closes.
        timers.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
    }

    /** Throws if no thread can be started. */
    void execute(Runnable slot) {
        executor.execute(slot);
    }

    /** A virtual thread keeps its carrier until it blocks, so a slot that computes job after job would starve all others. */
    @SuppressWarnings("ThreadPriorityCheck") // For a virtual thread, it is more than a hint.
    void letOthersRun() {
        if (platformThreads == null) {
            Thread.yield();
        }
    }

    /** Clears a handler's thread of an interrupt, and gives it the class loader of whoever started the worker. */
    @SuppressWarnings("ReferenceEquality") // A class loader is equal only to itself.
    void reset(Thread current) {
        Thread.interrupted();
        if (current.getContextClassLoader() != classLoader) {
            current.setContextClassLoader(classLoader);
        }
    }

    /** Runs a task after a delay, and again if it finds no memory. */
    Future<?> schedule(Duration delay, Runnable task) {
        return timers.schedule(() -> Errors.repeat(task), delay.toNanos(), TimeUnit.NANOSECONDS);
    }

    /** Returns the runs that have ended while their handlers keep their slots. They add and remove themselves. */
    Set<Run<?>> interrupted() {
        return interrupted;
    }

    /** Adds a thread in place of one that is stuck. Returns false if too many are. Only a scheduled task may call it. */
    boolean replaceStuckThread() {
        if (isAtStuckLimit()) {
            return false;
        }
        stuck.incrementAndGet();
        Errors.attempt(resize);
        return true;
    }

    void stuckThreadReturned() {
        stuck.decrementAndGet();
        Errors.attempt(resize);
    }

    /** Returns how many stuck threads have been replaced, and are still running. */
    int stuckThreads() {
        return stuck.get();
    }

    boolean isAtStuckLimit() {
        return stuck.get() >= stuckLimit;
    }

    private synchronized void resize() {
        if (platformThreads != null) {
            platformThreads.setCorePoolSize(slots + stuck.get());
        }
    }

    @Override
    public void close() {
        timers.shutdownNow();
        if (platformThreads != null) {
            platformThreads.shutdown();
        }
    }

    /** Found by reflection, since this module is compiled for Java 17. */
    private static @Nullable ThreadFactory virtualThreads() {
        try {
            Class<?> builderType = Class.forName("java.lang.Thread$Builder");
            Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
            builderType.getMethod("name", String.class).invoke(builder, THREAD_NAME + "-virtual");
            builderType
                    .getMethod("inheritInheritableThreadLocals", boolean.class)
                    .invoke(builder, false);
            return (ThreadFactory) builderType.getMethod("factory").invoke(builder);
        } catch (ReflectiveOperationException notInThisJvm) {
            return null;
        }
    }
}
