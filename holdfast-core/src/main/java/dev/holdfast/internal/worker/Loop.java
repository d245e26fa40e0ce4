package dev.holdfast.internal.worker;

import dev.holdfast.internal.util.Backoff;
import dev.holdfast.internal.util.Futures;
import dev.holdfast.internal.util.MonotonicClock;
import java.time.Duration;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a role on a platform thread of its own, where busy handlers cannot starve it. No error ends it. */
final class Loop {
    private static final Logger LOG = LoggerFactory.getLogger(Loop.class);

    private final String name;
    private final Queue<Runnable> inbox = new ConcurrentLinkedQueue<>();
    private final Backoff backoff = new Backoff(Duration.ofMillis(10), Duration.ofSeconds(1));
    private volatile @Nullable Thread thread;
    private volatile boolean waiting;
    private volatile boolean stopped;
    private volatile long lastPassAt = MonotonicClock.NEVER;

    Loop(String name) {
        this.name = name;
    }

    void start(Role role) {
        Thread started = new Thread(() -> run(role), "holdfast-" + name);
        started.setDaemon(false);
        thread = started;
        lastPassAt = MonotonicClock.now();
        started.start();
    }

    /** Runs an event on the loop's thread, and then a pass. A role's state needs no lock, as only events reach it. */
    void post(Runnable event) {
        inbox.add(event);
        wake();
    }

    /** Leaves an event for the next pass, whenever that is. */
    void postQuietly(Runnable event) {
        inbox.add(event);
    }

    /** Starts a pass for the events that were posted quietly. */
    void wake() {
        if (waiting) {
            waiting = false;
            LockSupport.unpark(thread);
        }
    }

    /** Starts a call, and posts its end. */
    <T> void call(Supplier<CompletableFuture<T>> call, Consumer<T> onValue, Consumer<Throwable> onFailure) {
        Futures.whenDone(
                Futures.start(call),
                value -> post(() -> onValue.accept(value)),
                failure -> post(() -> onFailure.accept(failure)));
    }

    String name() {
        return name;
    }

    /** Returns when the last pass ended without an error, as a reading of {@link MonotonicClock}. */
    long lastPassAt() {
        return lastPassAt;
    }

    /** Returns the innermost frame of the loop's thread that is not the JDK's, which is where it would be stuck. */
    String currentFrame() {
        Thread running = thread;
        return Stream.of(running == null ? new StackTraceElement[0] : running.getStackTrace())
                .filter(frame -> !Objects.toString(frame.getModuleName(), "").startsWith("java."))
                .findFirst()
                .map(StackTraceElement::toString)
                .orElse("its end");
    }

    boolean isCurrentThread() {
        return Thread.currentThread().equals(thread);
    }

    void stop() {
        stopped = true;
        LockSupport.unpark(thread);
    }

    private void run(Role role) {
        while (!stopped) {
            try {
                for (Runnable event = inbox.poll(); event != null; event = inbox.poll()) {
                    event.run();
                }
                Duration wait = role.runOnce();
                lastPassAt = MonotonicClock.now();
                await(wait);
                backoff.reset();
            } catch (Throwable e) {
                recover(e);
            }
        }
    }

    private void await(Duration wait) {
        waiting = true;
        // An event that was posted before the flag was set has not unparked this thread.
        if (inbox.isEmpty()) {
            // A listener may have left the thread interrupted, and parking would then spin.
            Thread.interrupted();
            LockSupport.parkNanos(wait.toNanos());
        }
        waiting = false;
    }

    private void recover(Throwable failure) {
        try {
            LOG.error("The worker's {} failed, and goes on.", name, failure);
        } catch (Throwable ignored) {
            // Logging needs memory, and the lack of it may be the failure.
        }
        LockSupport.parkNanos(backoff.next().toNanos());
    }
}
