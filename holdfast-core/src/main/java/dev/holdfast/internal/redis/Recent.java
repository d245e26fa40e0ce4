package dev.holdfast.internal.redis;

import dev.holdfast.internal.util.Errors;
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
    private long askedAt;
    private long expiresAt;

    Recent(Duration lifetime) {
        this.lifetime = lifetime;
    }

    CompletableFuture<T> get(Supplier<CompletableFuture<T>> question) {
        CompletableFuture<T> next;
        synchronized (this) {
            if (answer != null && isUsable(answer)) {
                return answer;
            }
            next = new CompletableFuture<>();
            answer = next;
            askedAt = MonotonicClock.now();
            expiresAt = MonotonicClock.after(lifetime);
        }
        Futures.whenDone(Futures.start(question), next::complete, next::completeExceptionally);
        return next;
    }

    private boolean isUsable(CompletableFuture<T> last) {
        return last.isDone()
                ? !last.isCompletedExceptionally() && MonotonicClock.now() < expiresAt
                : !Errors.mayHaveLost(askedAt);
    }

    synchronized void expire() {
        expiresAt = 0;
    }
}
