package dev.holdfast.spring.internal.jdbc;

import dev.holdfast.jdbc.Backlog;
import dev.holdfast.jdbc.Outbox;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.task.SimpleAsyncTaskExecutor;

/**
 * The gauges of the outbox. The database is asked only when they are read, and one query serves them all. While it
 * fails or is slow they are NaN, so that it cannot hold up a scrape of the application's other meters.
 */
final class OutboxMetrics {
    static final String NEEDS = "io.micrometer.core.instrument.MeterRegistry";

    private static final Duration FRESH_FOR = Duration.ofSeconds(1);
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(2);

    /** The answer is the query's, unless that takes too long. */
    private record Reading(long atNanos, CompletableFuture<?> query, CompletableFuture<Backlog> answer) {}

    private final Outbox outbox;
    private final SimpleAsyncTaskExecutor threads = new SimpleAsyncTaskExecutor("holdfast-outbox-metrics-");
    private @Nullable Reading latest;

    private OutboxMetrics(Outbox outbox) {
        this.outbox = outbox;
        threads.setDaemon(true);
    }

    /** Adds the gauges to the application's registry, if it has one. */
    static void bind(Outbox outbox, BeanFactory beans) {
        beans.getBeanProvider(MeterRegistry.class).ifUnique(new OutboxMetrics(outbox)::bindTo);
    }

    private void bindTo(MeterRegistry registry) {
        gauge("holdfast.outbox.depth", Backlog::size)
                .description("Rows that wait in the outbox")
                .register(registry);
        gauge("holdfast.outbox.failing", Backlog::failing)
                .description("Rows that could not be read, or were refused by Redis")
                .register(registry);
        gauge("holdfast.outbox.oldest.age", backlog -> backlog.oldestAge().toMillis() / 1000.0)
                .description("How long the oldest row has waited")
                .baseUnit("seconds")
                .register(registry);
    }

    private Gauge.Builder<?> gauge(String name, ToDoubleFunction<Backlog> figure) {
        return Gauge.builder(
                name,
                () -> read().thenApply(figure::applyAsDouble)
                        .exceptionally(failure -> Double.NaN)
                        .join());
    }

    private synchronized CompletableFuture<Backlog> read() {
        long now = System.nanoTime();
        if (latest == null || (latest.query().isDone() && now - latest.atNanos() > FRESH_FOR.toNanos())) {
            CompletableFuture<Backlog> query = CompletableFuture.supplyAsync(this::backlog, threads);
            latest = new Reading(now, query, query.copy().orTimeout(LONGEST_WAIT.toNanos(), TimeUnit.NANOSECONDS));
        }
        return latest.answer();
    }

    private Backlog backlog() {
        try {
            return outbox.backlog();
        } catch (SQLException e) {
            throw new CompletionException(e);
        }
    }
}
