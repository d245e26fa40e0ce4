package dev.holdfast.cli.bench;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Runs an action over and over on several threads. */
final class Threads {
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(30);

    private Threads() {}

    /** Repeats {@code action} on each thread until it returns false there, and returns how long that took. */
    static Duration repeat(int threads, BooleanSupplier action) throws InterruptedException {
        AtomicBoolean wanted = new AtomicBoolean(true);
        Callable<Boolean> loop = () -> {
            boolean more = true;
            while (more && wanted.get()) {
                more = action.getAsBoolean();
            }
            return more;
        };
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try {
            long start = System.nanoTime();
            for (Future<?> thread :
                    Stream.generate(() -> pool.submit(loop)).limit(threads).toList()) {
                thread.get();
            }
            return Duration.ofNanos(System.nanoTime() - start);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
        } finally {
            // The threads finish their calls: one that was abandoned could reach Redis after the clean-up.
            wanted.set(false);
            pool.shutdown();
            pool.awaitTermination(TIME_TO_STOP.toSeconds(), TimeUnit.SECONDS);
        }
    }
}
