package dev.holdfast.internal.util;

import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;

/** Makes threads that take nothing from their maker but its context class loader. */
public final class Threads {
    private Threads() {}

    /** Returns a thread with none of this one's inheritable thread-locals, which may name a user or a request. */
    public static Thread create(String name, boolean daemon, Runnable task) {
        Thread thread = new Thread(null, task, name, 0, false);
        thread.setContextClassLoader(Thread.currentThread().getContextClassLoader());
        thread.setDaemon(daemon);
        return thread;
    }

    /** Gives a pool daemon threads. A pool tries only once to replace one that an Error has ended; these keep trying. */
    public static <P extends ThreadPoolExecutor> P withDaemons(String name, P pool) {
        AtomicInteger count = new AtomicInteger();
        Runnable replace = pool::prestartCoreThread;
        pool.setThreadFactory(work -> create(name + "-" + count.incrementAndGet(), true, () -> {
            if (!Errors.attempt(work)) {
                Errors.repeat(replace);
            }
        }));
        return pool;
    }
}
