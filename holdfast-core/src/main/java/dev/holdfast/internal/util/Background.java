package dev.holdfast.internal.util;

import java.time.Duration;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/**
 * Runs short tasks that never block, on a thread of our own that ends when it is idle. The common pool will not do,
 * since the application may have blocked all its threads, perhaps in calls that wait for such a task.
 */
public final class Background {
    private static final ScheduledThreadPoolExecutor THREAD =
            new ScheduledThreadPoolExecutor(1, daemons("holdfast-background"));

    static {
        THREAD.setKeepAliveTime(1, TimeUnit.SECONDS);
        THREAD.allowCoreThreadTimeOut(true);
    }

    private Background() {}

    /** Makes threads of one name that do not keep the JVM alive. */
    public static ThreadFactory daemons(String name) {
        return task -> Threads.create(name, true, task);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The tasks deal with their own failures.
    public static void runAfter(Duration delay, Runnable task) {
        THREAD.schedule(task, delay.toNanos(), TimeUnit.NANOSECONDS);
    }
}
