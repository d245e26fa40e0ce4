package dev.holdfast.internal.redis;

import dev.holdfast.HoldfastException;
import dev.holdfast.OutcomeUnknownException;
import dev.holdfast.RedisUnavailableException;
import dev.holdfast.internal.util.Backoff;
import dev.holdfast.internal.util.Errors;
import dev.holdfast.internal.util.Futures;
import java.time.Duration;
import java.util.Deque;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The tasks that Redis must have seen before something may be used: the first contact before any request, a queue's
 * options before its jobs, a topic's groups before its entries, the checks of its sources before a worker.
 *
 * <p>A task runs at once on the caller's thread, and its failure is the caller's. The exception is a client that may
 * start without Redis. There a task that finds Redis unavailable is deferred: it is repeated on a thread of this
 * setup's, in order, until it succeeds. Meanwhile those who need the setup {@linkplain #whenDone wait for it}. A
 * deferred task that Redis refuses is repeated too, since no caller is left to tell and an operator may mend the cause.
 */
public final class Setup {
    private static final Logger LOG = LoggerFactory.getLogger(Setup.class);
    private static final CompletableFuture<Void> DONE = CompletableFuture.completedFuture(null);
    private static final Duration LOOK_EVERY = Duration.ofMillis(50);
    private static final long AFTER_AN_ERROR = Duration.ofSeconds(1).toNanos();

    /** A program that makes a handle for each request must not fill the heap during an outage. */
    private static final int MOST_DEFERRED = 1_000;

    private record Task<T>(Supplier<T> work, CompletableFuture<T> result) {
        void run() {
            result.complete(work.get());
        }
    }

    private final Setups all;
    private final Transport transport;
    private final String subject;
    private final boolean keepsJvmAlive;

    // Changed under this object's lock.
    private final Deque<Task<?>> deferred = new ConcurrentLinkedDeque<>();

    /** Why the deferred tasks are not done. It is null exactly when there are none. */
    private volatile @Nullable HoldfastException problem;

    Setup(Setups all, Transport transport, String subject, boolean keepsJvmAlive) {
        this.all = all;
        this.transport = transport;
        this.subject = subject;
        this.keepsJvmAlive = keepsJvmAlive;
    }

    /** As {@link #get}, for a task that has no result. */
    @SuppressWarnings("FutureReturnValueIgnored") // It fails only when the client closes.
    public void run(Runnable work) {
        get(() -> {
            work.run();
            return true;
        });
    }

    /**
     * Runs or defers a task, which must be safe to repeat. The result is complete unless the task was deferred, and
     * fails only if the client closes first.
     */
    public <T> CompletableFuture<T> get(Supplier<T> work) {
        Task<T> task = new Task<>(work, new CompletableFuture<>());
        // Once one task has found Redis down, no other spends a timeout on finding that out.
        Optional<HoldfastException> known = problem().or(all::outage);
        if (known.isPresent()) {
            defer(task, known.get());
            return task.result();
        }
        try {
            task.run();
        } catch (HoldfastException e) {
            HoldfastException why = problemFor(e);
            if (!all.mayDefer() || !Setups.isOutage(why) || transport.isClosed()) {
                throw e;
            }
            LOG.warn("{} Holdfast goes on without it, and catches up when it answers.", why.getMessage());
            defer(task, why);
        }
        return task.result();
    }

    /** Returns why some tasks are not done yet, if there are any. */
    public Optional<HoldfastException> problem() {
        return Optional.ofNullable(problem);
    }

    public boolean isDone() {
        return problem == null;
    }

    /** Returns a future that ends once no task is left. It fails when the deadline ends, or at once after a refusal. */
    public CompletableFuture<Void> whenDone(RetryDeadline deadline) {
        if (isDone()) {
            return DONE;
        }
        CompletableFuture<Void> done = new CompletableFuture<>();
        completeWhenDone(done, deadline);
        return done;
    }

    /** Waits for {@link #whenDone}. */
    public void await(RetryDeadline deadline) {
        Futures.await(whenDone(deadline));
    }

    /** It polls, since a deadline can be given up at any time and tells nobody. */
    private void completeWhenDone(CompletableFuture<Void> done, RetryDeadline deadline) {
        HoldfastException current = problem;
        if (current == null) {
            done.complete(null);
        } else if (!Setups.isOutage(current)) {
            done.completeExceptionally(new HoldfastException(String.valueOf(current.getMessage()), current));
        } else if (deadline.left().isZero() || !transport.later(LOOK_EVERY, () -> completeWhenDone(done, deadline))) {
            done.completeExceptionally(new RedisUnavailableException(String.valueOf(current.getMessage()), current));
        }
    }

    private synchronized void defer(Task<?> task, HoldfastException why) {
        if (deferred.size() >= MOST_DEFERRED) {
            throw new HoldfastException(
                    "%d tasks are waiting to set up %s. Keep a handle and use it again. %s"
                            .formatted(MOST_DEFERRED, subject, why.getMessage()),
                    why);
        }
        if (transport.isClosed()) {
            throw closed();
        }
        deferred.add(task);
        if (problem == null) {
            problem = why;
            all.add(this);
            Thread thread = new Thread(this::catchUp, "holdfast-setup");
            thread.setDaemon(!keepsJvmAlive);
            thread.start();
        }
    }

    private void catchUp() {
        Backoff backoff = new Backoff(Duration.ofMillis(100), Duration.ofSeconds(1));
        boolean more = true;
        while (more && !transport.isClosed()) {
            try {
                deferred.element().run();
                more = dropFirst();
            } catch (RuntimeException e) {
                noteFailure(problemFor(e));
                LockSupport.parkNanos(backoff.next().toNanos());
            } catch (Error e) {
                Errors.note(e);
                LockSupport.parkNanos(AFTER_AN_ERROR);
            }
        }
        if (more) {
            abandon();
        }
    }

    /** Doubt about a task is settled by repeating it, and must not reach a caller whose own request was never sent. */
    private HoldfastException problemFor(RuntimeException failure) {
        if (failure instanceof OutcomeUnknownException) {
            return new RedisUnavailableException(
                    "Redis stopped answering during the setup of " + subject + ".", failure);
        }
        return failure instanceof HoldfastException ours ? ours : new HoldfastException(failure.toString(), failure);
    }

    /** Returns whether tasks are left. */
    private synchronized boolean dropFirst() {
        deferred.remove();
        if (deferred.isEmpty()) {
            problem = null;
            all.remove(this);
        }
        return !deferred.isEmpty();
    }

    private void noteFailure(HoldfastException failure) {
        HoldfastException last = problem;
        problem = failure;
        boolean isNews = last == null || !Objects.equals(last.getMessage(), failure.getMessage());
        if (isNews && !Setups.isOutage(failure) && !transport.isClosed()) {
            LOG.error("Holdfast cannot set up {}, and keeps trying. {}", subject, failure.getMessage());
        }
    }

    private void abandon() {
        HoldfastException closed = closed();
        // The lock waits for a task that is being deferred. Any later one finds the client closed.
        synchronized (this) {
            problem = closed;
        }
        deferred.forEach(task -> task.result().completeExceptionally(closed));
    }

    private static HoldfastException closed() {
        return new RedisUnavailableException("Holdfast has been closed.", null);
    }
}
