package dev.holdfast.internal.redis;

import dev.holdfast.internal.util.Futures;
import dev.holdfast.internal.util.MonotonicClock;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The answer to a question, which is asked again once it is old or has failed, and never twice at a time. */
final class Recent<T> {
    private final Duration lifetime;
    private @Nullable CompletableFuture<T> answer;
    private long expiresAt;

    Recent(Duration lifetime) {
        this.lifetime = lifetime;
    }

    CompletableFuture<T> get(Supplier<CompletableFuture<T>> question) {
        CompletableFuture<T> next;
        synchronized (this) {
            if (answer != null
                    && (!answer.isDone() || (!answer.isCompletedExceptionally() && MonotonicClock.now() < expiresAt))) {
                return answer;
            }
            next = new CompletableFuture<>();
            answer = next;
            expiresAt = MonotonicClock.after(lifetime);
        }
        Futures.whenDone(Futures.start(question), next::complete, next::completeExceptionally);
        return next;
    }

    synchronized void expire() {
        expiresAt = 0;
    }
}
