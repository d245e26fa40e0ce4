package dev.holdfast.internal.util;

import dev.holdfast.OutcomeUnknownException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Helpers for futures whose failures are our own unchecked exceptions. */
public final class Futures {
    private static final Duration LOOK_EVERY = Duration.ofSeconds(1);

    private Futures() {}

    /**
     * Waits for a future that has a deadline of its own, and throws its failure as it is. An interrupt does not end the
     * wait, because the caller would then not know whether the call took effect; the thread stays interrupted.
     *
     * @throws OutcomeUnknownException if an Error has lost the future's end
     */
    public static <T> T await(CompletableFuture<T> future) {
        long startedAt = MonotonicClock.now();
        while (!awaitEnd(future, LOOK_EVERY)) {
            if (Errors.mayHaveLost(startedAt)) {
                throw lost();
            }
        }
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
        return awaitEnd(future, timeout) && !future.isCompletedExceptionally();
    }

    private static boolean awaitEnd(CompletableFuture<?> future, Duration timeout) {
        long deadline = MonotonicClock.after(timeout);
        boolean interrupted = false;
        while (!future.isDone() && MonotonicClock.now() < deadline) {
            try {
                future.get(deadline - MonotonicClock.now(), TimeUnit.NANOSECONDS);
            } catch (InterruptedException e) {
                interrupted = true;
            } catch (ExecutionException | CancellationException | TimeoutException ended) {
                break;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return future.isDone();
    }

    /** Returns the failure of a call that {@link Errors#mayHaveLost}. */
    public static OutcomeUnknownException lost() {
        return new OutcomeUnknownException(
                "The outcome is unknown. A call got no answer after an Error in this JVM, such as a full heap.", null);
    }

    /** Returns the value of a future that has one, without waiting. */
    public static <T> Optional<T> valueNow(CompletableFuture<T> future) {
        return future.isDone() && !future.isCompletedExceptionally() ? Optional.of(future.join()) : Optional.empty();
    }

    /** Returns the unwrapped failure of a future that has failed. */
    public static Throwable failureOf(CompletableFuture<?> failed) {
        return unwrap(failed.handle((value, failure) -> failure).join());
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
            try {
                if (failure == null) {
                    onValue.accept(value);
                } else {
                    onFailure.accept(unwrap(failure));
                }
            } catch (Error e) {
                Errors.note(e);
            }
        });
    }

    /** Turns a failure to start into a failed future, so that callers have one path for errors. */
    public static <T> CompletableFuture<T> start(Supplier<CompletableFuture<T>> action) {
        try {
            return action.get();
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        } catch (Error e) {
            Errors.note(e);
            return CompletableFuture.failedFuture(e);
        }
    }

    /** Returns what was thrown, without the wrapper that a chain of futures puts around it. */
    public static Throwable unwrap(Throwable failure) {
        return failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
    }
}
