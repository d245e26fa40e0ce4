package dev.holdfast.benchmarks.contender;

import java.util.Collections;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Runs one task on several threads at once. */
final class Threads {
    private Threads() {}

    /** Returns when every thread has finished, and throws if any failed. */
    static void run(int threads, Runnable task) throws InterruptedException {
        ExecutorService executor = Executors.newFixedThreadPool(threads);
        try {
            for (Future<?> result : executor.invokeAll(Collections.nCopies(threads, Executors.callable(task)))) {
                result.get();
            }
        } catch (ExecutionException e) {
            throw new IllegalStateException("A thread of the contender failed", e);
        } finally {
            executor.shutdownNow();
        }
    }
}
