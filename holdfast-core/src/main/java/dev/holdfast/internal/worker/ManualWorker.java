package dev.holdfast.internal.worker;

import dev.holdfast.JobQueue;
import dev.holdfast.Worker;
import dev.holdfast.admin.Health;
import dev.holdfast.internal.consumer.ClaimedJob;
import dev.holdfast.internal.consumer.Delivery;
import dev.holdfast.internal.consumer.Feed;
import dev.holdfast.internal.consumer.Verdict;
import dev.holdfast.internal.util.Durations;
import dev.holdfast.internal.util.Futures;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/**
 * A worker with no threads, for the test kit. It runs a job when told to, on the caller's thread, through the same
 * scripts, hooks and verdicts as any other. It has no timeouts, so a handler may be held in a debugger.
 */
public final class ManualWorker implements Worker {

    /** May change a verdict before it is sent. */
    public interface VerdictOverride extends BiFunction<ClaimedJob<?>, Verdict, Verdict> {}

    private final List<SourceHandler<?>> bindings;
    private final Feed.Holder holder;
    private final WorkerBuilder.Host host;
    private final CountDownLatch closed = new CountDownLatch(1);

    ManualWorker(List<SourceHandler<?>> bindings, Feed.Holder holder, WorkerBuilder.Host host) {
        this.bindings = bindings;
        this.holder = holder;
        this.host = host;
    }

    /**
     * Does what the passing of time calls for: rescues, expiry and the ticks of schedules.
     *
     * @return the time until there is more of that to do, if it is known
     */
    public Optional<Duration> catchUp() {
        Optional<Duration> again = Optional.empty();
        for (SourceHandler<?> binding : bindings) {
            if (binding.source() instanceof JobQueue<?> queue) {
                for (Feed feed : binding.source().feeds()) {
                    again = Durations.sooner(again, rescueAll(feed));
                }
                queue.schedules().fireDue();
            } else {
                // What a group waits for is idle time, which passes only on the server's own clock.
                binding.source().feeds().forEach(feed -> Futures.await(feed.rescue(host.retryDeadline())));
            }
        }
        return again;
    }

    private Optional<Duration> rescueAll(Feed feed) {
        Optional<Duration> again;
        do {
            again = Futures.await(feed.rescue(host.retryDeadline())).again();
        } while (again.filter(Duration::isZero).isPresent());
        return again;
    }

    /**
     * Runs the next job or batch of the first source that has one.
     *
     * @return zero if there may be more now, or else the time until a job is due, if any is known to be
     */
    public Optional<Duration> runNext(VerdictOverride override) {
        Optional<Duration> nextJobIn = Optional.empty();
        for (SourceHandler<?> binding : bindings) {
            Feed.Demand demand = new Feed.Demand(binding.batchSize(), binding.batchSize(), true);
            for (Feed feed : binding.source().feeds()) {
                Feed.Batch batch = Futures.await(feed.exchange(holder, List.of(), demand, host.retryDeadline()));
                if (!batch.deliveries().isEmpty()) {
                    run(binding, feed, batch.deliveries(), override);
                    return Optional.of(Duration.ZERO);
                }
                nextJobIn = Durations.sooner(nextJobIn, batch.nextJobIn());
            }
        }
        return nextJobIn;
    }

    private <T> void run(SourceHandler<T> binding, Feed feed, List<Delivery> deliveries, VerdictOverride override) {
        List<ClaimedJob<T>> jobs = deliveries.stream().map(binding::jobOf).toList();
        Throwable thrown = handle(binding, jobs);
        for (ClaimedJob<T> job : jobs) {
            Verdict verdict = override.apply(job, job.verdict(thrown));
            List<Feed.Settlement> settled = List.of(new Feed.Settlement(job.delivery(), verdict));
            Feed.Batch answer = Futures.await(
                    feed.ownerOf(job.delivery()).exchange(holder, settled, Feed.Demand.NOTHING, host.retryDeadline()));
            if (answer.refused().isEmpty()) {
                host.hooks().listeners().settled(job, verdict);
            } else {
                host.hooks().listeners().leaseLost(job);
            }
        }
    }

    private <T> @Nullable Throwable handle(SourceHandler<T> binding, List<ClaimedJob<T>> jobs) {
        // A run ends by clearing its thread's MDC, and this thread is only borrowed.
        Map<String, String> callersContext = MDC.getCopyOfContextMap();
        try {
            HandlerInvocation.handle(binding, jobs, host.hooks());
            return null;
        } catch (Throwable e) {
            return e;
        } finally {
            if (callersContext != null) {
                MDC.setContextMap(callersContext);
            }
        }
    }

    public boolean belongsTo(WorkerBuilder.Host client) {
        return host.equals(client);
    }

    public boolean isOpen() {
        return closed.getCount() > 0;
    }

    @Override
    public String name() {
        return holder.name();
    }

    @Override
    public Health health() {
        return isOpen() ? WorkerHealth.UP : WorkerHealth.CLOSED;
    }

    @Override
    public void await() throws InterruptedException {
        closed.await();
    }

    @Override
    public boolean await(Duration timeout) throws InterruptedException {
        return closed.await(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS);
    }

    @Override
    public void close() {
        closed.countDown();
    }
}
