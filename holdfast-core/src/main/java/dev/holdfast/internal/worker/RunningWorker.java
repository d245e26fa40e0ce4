package dev.holdfast.internal.worker;

import dev.holdfast.Worker;
import dev.holdfast.admin.Health;
import dev.holdfast.internal.consumer.Feed;
import dev.holdfast.internal.util.Futures;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts and stops a worker's roles. */
public final class RunningWorker implements Worker {
    private static final Logger LOG = LoggerFactory.getLogger(RunningWorker.class);

    /** How long the last releases may take, after the grace time. */
    private static final Duration TIME_TO_RELEASE = Duration.ofSeconds(3);

    private final Feed.Holder holder;
    private final Duration grace;
    private final Loop fetching = new Loop("fetcher");
    private final Loop renewing = new Loop("renewer");
    private final Loop rescuing = new Loop("rescuer");
    private final Loop reporting = new Loop("reporter");
    private final FeedStates lanes;
    private final HandlerPool pool;
    private final Fetcher fetcher;
    private final Rescuer rescuer;
    private final Reporter reporter;
    private final Thread shutdownHook = new Thread(this::close, "holdfast-shutdown");
    private final AtomicBoolean closing = new AtomicBoolean();
    private final CompletableFuture<Void> closed = new CompletableFuture<>();

    RunningWorker(
            List<SourceHandler<?>> bindings,
            Feed.Holder holder,
            int concurrency,
            SourceOrder precedence,
            Duration grace,
            WorkerBuilder.Host host) {
        this.holder = holder;
        this.grace = grace;
        this.lanes = new FeedStates(bindings, concurrency, precedence, fetching);
        this.pool = new HandlerPool(concurrency);
        this.fetcher = new Fetcher(fetching, lanes, holder, pool, host.hooks());
        this.rescuer = new Rescuer(rescuing, lanes, host.hooks().listeners());
        this.reporter = new Reporter(host.workerRegistry(), holder.name(), lanes, this::health);
    }

    void start(boolean withShutdownHook, WorkerBuilder.Host host) {
        if (withShutdownHook) {
            Runtime.getRuntime().addShutdownHook(shutdownHook);
        }
        // Before the first job runs, since its handler may close the client.
        host.adopt(this);
        renewing.start(new Renewer(renewing, lanes, holder));
        rescuing.start(rescuer);
        fetching.start(fetcher);
        reporting.start(reporter);
        reporter.join();
    }

    public CompletableFuture<Void> closed() {
        return closed;
    }

    @Override
    public String name() {
        return holder.name();
    }

    @Override
    public Health health() {
        return closing.get() ? WorkerHealth.CLOSED : WorkerHealth.of(List.of(fetching, renewing, rescuing), lanes);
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

    @Override
    public void close() {
        beginClose();
        if (!isOwnThread()) {
            closed.join();
        }
    }

    /** Stops claiming at once, and lets the rest of the shutdown go on in the background. */
    public void beginClose() {
        if (closing.compareAndSet(false, true)) {
            CompletableFuture<Void> jobsSettled = fetcher.stopClaiming();
            new Thread(() -> shutDown(jobsSettled), "holdfast-closer").start();
        }
    }

    /** Returns whether the shutdown waits for the current thread, which must then not wait for it. */
    public boolean isOwnThread() {
        return fetching.isCurrentThread() || rescuing.isCurrentThread() || runs().anyMatch(Run::isOnCurrentThread);
    }

    private void shutDown(CompletableFuture<Void> jobsSettled) {
        try {
            rescuer.giveUp();
            rescuing.stop();
            runs().forEach(Run::failIfExiting);
            if (!Futures.await(jobsSettled, grace)) {
                runs().forEach(Run::release);
            }
            if (!Futures.await(fetcher.atRest(), TIME_TO_RELEASE)
                    && runs().findAny().isPresent()) {
                int jobs = lanes.held().values().stream().reduce(0, Integer::sum);
                LOG.warn("Worker {} could not settle {} jobs. They run again once rescued.", name(), jobs);
            }
        } finally {
            fetcher.giveUp();
            fetching.stop();
            renewing.stop();
            reporting.stop();
            reporter.leave();
            lanes.close();
            pool.close();
            removeShutdownHook();
            closed.complete(null);
        }
    }

    private Stream<Run<?>> runs() {
        return lanes.all().stream()
                .flatMap(lane -> lane.held().values().stream())
                .distinct();
    }

    private void removeShutdownHook() {
        try {
            Runtime.getRuntime().removeShutdownHook(shutdownHook);
        } catch (IllegalStateException expected) {
            // The JVM is shutting down, and the hook is what closed this worker.
        }
    }
}
