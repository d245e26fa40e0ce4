package dev.holdfast.micrometer;

import static java.util.Objects.requireNonNull;

import dev.holdfast.Holdfast;
import dev.holdfast.internal.util.Errors;
import dev.holdfast.internal.util.Limits;
import dev.holdfast.internal.util.Threads;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Duration;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Publishes what Redis knows of every queue and group in a namespace, under the names that the dashboard's {@code
 * /metrics} uses. The figures are the same in every process, so one is enough. They are read on a thread of their own,
 * and a scrape never waits for Redis.
 */
@SuppressWarnings("exports") // Requiring Micrometer transitively would make every user compile against it.
public final class SourceMetrics implements MeterBinder, AutoCloseable {
    private final Holdfast holdfast;
    private final Duration interval;
    private final ScheduledExecutorService thread =
            Threads.withDaemons("holdfast-metrics", new ScheduledThreadPoolExecutor(1));

    /** Creates metrics that are read every 10 seconds. */
    public SourceMetrics(Holdfast holdfast) {
        this(holdfast, Duration.ofSeconds(10));
    }

    /** Creates metrics that are read at an interval, which is from 10 milliseconds to an hour. */
    public SourceMetrics(Holdfast holdfast, Duration interval) {
        this.holdfast = requireNonNull(holdfast, "holdfast");
        this.interval = Limits.between("interval", interval, Duration.ofMillis(10), Duration.ofHours(1));
    }

    /** Starts reading. Meters come and go with their queues and groups. */
    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // A refresh survives its errors, and closing ends it.
    public void bindTo(MeterRegistry registry) {
        SourceMeters meters = new SourceMeters(holdfast, requireNonNull(registry, "registry"));
        Runnable refresh = meters::refresh;
        thread.scheduleWithFixedDelay(() -> Errors.attempt(refresh), 0, interval.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Stops reading. The meters keep their last values. */
    @Override
    public void close() {
        thread.shutdown();
    }
}
