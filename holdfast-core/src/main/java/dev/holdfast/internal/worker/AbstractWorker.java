package dev.holdfast.internal.worker;

import dev.holdfast.Worker;
import dev.holdfast.admin.Health;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** What every kind of worker has: a name, and an end to wait for. */
abstract class AbstractWorker implements Worker {
    static final Health UP = new Health(Health.Status.UP, "The worker is running.");
    static final Health CLOSED =
            new Health(Health.Status.CLOSED, "The worker has been closed, and claims no more jobs.");

    private final String name;
    private final CompletableFuture<Void> closed = new CompletableFuture<>();

    AbstractWorker(String name) {
        this.name = name;
    }

    public CompletableFuture<Void> closed() {
        return closed;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public void await() throws InterruptedException {
        await(Duration.ofNanos(Long.MAX_VALUE));
    }

    @Override
    public boolean await(Duration timeout) throws InterruptedException {
        try {
            closed.get(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS);
            return true;
        } catch (TimeoutException stillRunning) {
            return false;
        } catch (ExecutionException e) {
            throw new IllegalStateException("Closing never fails.", e);
        }
    }
}
