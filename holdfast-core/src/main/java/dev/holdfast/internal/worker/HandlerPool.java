package dev.holdfast.internal.worker;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The threads that handlers run on: a virtual one for each slot where the JVM has them, and otherwise a pool. */
final class HandlerPool implements AutoCloseable {
    private static final String THREAD_NAME = "holdfast-handler-";

    private final @Nullable ThreadPoolExecutor platformThreads;
    private final Executor executor;
    private final ScheduledThreadPoolExecutor timers = new ScheduledThreadPoolExecutor(1, daemons("holdfast-alarm-"));

    HandlerPool(int slots) {
        ThreadFactory virtual = virtualThreads();
        if (virtual != null) {
            this.platformThreads = null;
            this.executor = task -> virtual.newThread(task).start();
        } else {
            this.platformThreads = new ThreadPoolExecutor(
                    slots, Integer.MAX_VALUE, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>(), daemons(THREAD_NAME));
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

    Future<?> schedule(Duration delay, Runnable task) {
        return timers.schedule(task, delay.toNanos(), TimeUnit.NANOSECONDS);
    }

    /** Adds a thread in place of one that is stuck, or takes it away again. */
    synchronized void resize(int change) {
        if (platformThreads != null) {
            platformThreads.setCorePoolSize(platformThreads.getCorePoolSize() + change);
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
            builderType.getMethod("name", String.class).invoke(builder, THREAD_NAME + "virtual");
            return (ThreadFactory) builderType.getMethod("factory").invoke(builder);
        } catch (ReflectiveOperationException notInThisJvm) {
            return null;
        }
    }

    private static ThreadFactory daemons(String prefix) {
        AtomicInteger count = new AtomicInteger();
        return task -> {
            Thread thread = new Thread(task, prefix + count.incrementAndGet());
            thread.setDaemon(true);
            return thread;
        };
    }
}
