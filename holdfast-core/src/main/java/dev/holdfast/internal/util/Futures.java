package dev.holdfast.internal.util;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Helpers for futures whose failures are our own unchecked exceptions. */
public final class Futures {
    private Futures() {}

    /**
     * Waits for a future that has a deadline of its own, and throws its failure as it is. An interrupt does not end the
     * wait, because the caller would then not know whether the call took effect; the thread stays interrupted.
     */
    public static <T> T await(CompletableFuture<T> future) {
        try {
            return future.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof RuntimeException cause) {
                throw cause;
            }
            throw e;
        }
    }

    /** Waits at most {@code timeout}, whatever interrupts come, and returns whether the future completed normally. */
    public static boolean await(CompletableFuture<?> future, Duration timeout) {
        return future.handle((value, failure) -> failure == null)
                .completeOnTimeout(false, timeout.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    /** Returns the value of a future that has one, without waiting. */
    public static <T> Optional<T> valueNow(CompletableFuture<T> future) {
        return future.isDone() && !future.isCompletedExceptionally() ? Optional.of(future.join()) : Optional.empty();
    }

    /** Starts all the calls, and returns their results in order once all have ended. */
    public static <T> CompletableFuture<List<T>> all(Stream<CompletableFuture<T>> calls) {
        List<CompletableFuture<T>> started = calls.toList();
        return CompletableFuture.allOf(started.toArray(CompletableFuture<?>[]::new))
                .thenApply(done -> started.stream().map(CompletableFuture::join).toList());
    }

    public static <T> List<T> awaitAll(Stream<CompletableFuture<T>> calls) {
        return await(all(calls));
    }

    /** Runs an action when a future ends, with one of the value and the unwrapped failure. */
    @SuppressWarnings("FutureReturnValueIgnored") // The callbacks are the end of the chain.
    public static <T> void whenDone(CompletableFuture<T> future, Consumer<T> onValue, Consumer<Throwable> onFailure) {
        future.whenComplete((value, failure) -> {
            if (failure == null) {
                onValue.accept(value);
            } else {
                onFailure.accept(unwrap(failure));
            }
        });
    }

    /** Turns a failure to start into a failed future, so that callers have one path for errors. */
    public static <T> CompletableFuture<T> start(Supplier<CompletableFuture<T>> action) {
        try {
            return action.get();
        } catch (RuntimeException | Error e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** Returns what was thrown, without the wrapper that a chain of futures puts around it. */
    public static Throwable unwrap(Throwable failure) {
        return failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
    }
}
