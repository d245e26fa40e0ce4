package dev.holdfast.benchmarks.contender;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The threads on which a JVM peer's worker runs: virtual where the JDK has such threads, as Holdfast's are. */
final class HandlerThreads implements AutoCloseable {
    private static final int FIRST_JDK_WITH_VIRTUAL_THREADS = 21;

    private final ExecutorService executor = newExecutor();

    ExecutorService executor() {
        return executor;
    }

    /** Waits for the calls under way, which have to end before their connections are taken away. */
    @Override
    public void close() {
        executor.shutdown();
        try {
            executor.awaitTermination(10, SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static ExecutorService newExecutor() {
        if (Runtime.version().feature() < FIRST_JDK_WITH_VIRTUAL_THREADS) {
            return Executors.newCachedThreadPool();
        }
        try {
            return (ExecutorService)
                    Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("This JDK should have virtual threads", e);
        }
    }
}
