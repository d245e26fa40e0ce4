package dev.holdfast.cli.work;

import dev.holdfast.cli.command.CommandFailure;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The moment from which a worker starts no more programs, and the failure that brought it about, if any did. */
final class Shutdown {
    private final CountDownLatch begun = new CountDownLatch(1);
    private final AtomicReference<@Nullable String> failure = new AtomicReference<>();

    void begin() {
        begun.countDown();
    }

    /** Begins the end. Of many slots that meet the same trouble, only the first is reported. */
    void fail(String reason) {
        failure.compareAndSet(null, reason);
        begin();
    }

    boolean hasBegun() {
        return begun.getCount() == 0;
    }

    void await() throws InterruptedException {
        begun.await();
    }

    /** Returns whether the end began within {@code timeout}. */
    boolean await(Duration timeout) throws InterruptedException {
        return begun.await(timeout.toNanos(), TimeUnit.NANOSECONDS);
    }

    void throwIfFailed() {
        String reason = failure.get();
        if (reason != null) {
            throw new CommandFailure(reason);
        }
    }
}
