package dev.holdfast.internal.worker;

import dev.holdfast.Worker;
import dev.holdfast.admin.Health;
import dev.holdfast.internal.redis.Setup;
import dev.holdfast.internal.util.Futures;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Stands in for a worker whose sources could not be checked because Redis was down, and starts it once they are. */
final class DeferredWorker extends AbstractWorker {
    private final Setup setup;

    // Written under this object's lock, so that no worker is launched after a close.
    private volatile @Nullable RunningWorker running;
    private volatile boolean closing;

    private DeferredWorker(String name, Setup setup) {
        super(name);
        this.setup = setup;
    }

    /** Returns the worker that {@code launch} gives if the checks could be made at once, and a stand-in otherwise. */
    static Worker start(String name, Setup setup, Runnable checks, Supplier<RunningWorker> launch) {
        DeferredWorker deferred = new DeferredWorker(name, setup);
        CompletableFuture<Worker> started = setup.get(() -> deferred.tryToStart(checks, launch));
        Futures.whenDone(started, worker -> {}, clientClosed -> deferred.close());
        return started.isDone() ? Futures.await(started) : deferred;
    }

    private Worker tryToStart(Runnable checks, Supplier<RunningWorker> launch) {
        if (!closing) {
            checks.run();
        }
        synchronized (this) {
            if (closing) {
                return this;
            }
            RunningWorker worker = launch.get();
            running = worker;
            Futures.whenDone(worker.closed(), nothing -> closed().complete(null), never -> {});
            return worker;
        }
    }

    @Override
    public Health health() {
        RunningWorker worker = running;
        if (worker != null) {
            return worker.health();
        }
        String why = setup.problem().map(problem -> " " + problem.getMessage()).orElse("");
        return closing ? CLOSED : new Health(Health.Status.CUT_OFF, "The worker has yet to start." + why);
    }

    @Override
    public void close() {
        synchronized (this) {
            closing = true;
        }
        RunningWorker worker = running;
        if (worker != null) {
            worker.close();
        } else {
            closed().complete(null);
        }
    }
}
