package dev.holdfast.micrometer;

import dev.holdfast.Group;
import dev.holdfast.GroupStats;
import dev.holdfast.JobQueue;
import dev.holdfast.QueueStats;
import dev.holdfast.Source;
import dev.holdfast.SourceId;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** The meters that show one source as it was last read. One thread updates them, and any may scrape. */
final class SourceMeters {
    private static final String READABLE = "holdfast.readable";

    /** The counts that rise and fall. All others only rise. */
    private static final Set<String> STATES =
            Set.of("upstream", "lag", "pending", "ready", "delayed", "blocked", "active", "dead");

    private final MeterRegistry registry;
    private final Tags tags;
    private final List<Meter> meters = new ArrayList<>();
    private final Map<String, Double> levels = new ConcurrentHashMap<>();
    private final Map<String, Double> totals = new ConcurrentHashMap<>();

    SourceMeters(MeterRegistry registry, SourceId id) {
        this.registry = registry;
        this.tags = SourceTags.of(id);
    }

    void read(Source<?> source) {
        if (source instanceof JobQueue<?> queue) {
            QueueStats stats = queue.stats();
            stats.counts().forEach(this::count);
            time("holdfast.oldest.age", "How long ago the oldest ready job fell due", stats.oldestReadyAge());
            gauge("holdfast.paused", "1 if the queue is paused", stats.isPaused() ? 1 : 0);
        } else {
            GroupStats stats = ((Group<?>) source).stats();
            stats.counts().forEach(this::count);
            time("holdfast.longest.idle", "The longest idle time of a pending entry", stats.longestIdle());
        }
        gauge("holdfast.workers", "Live workers that serve the source", source.workerCount());
        readable(1);
    }

    /** A gauge that stood still would hide a growing backlog. Totals do stand still, since a gap would be a reset. */
    void markUnreadable() {
        levels.replaceAll((key, value) -> key.equals(READABLE) ? 0 : Double.NaN);
        readable(0);
    }

    void remove() {
        meters.forEach(registry::remove);
    }

    private void readable(int flag) {
        gauge(READABLE, "1 if the source could be read", flag);
    }

    private void count(String name, long count) {
        if (STATES.contains(name)) {
            put(
                    levels,
                    name,
                    count,
                    () -> Gauge.builder("holdfast.jobs", () -> levels.get(name))
                            .description("Jobs in a state")
                            .tags(tags.and("state", name))
                            .register(registry));
        } else {
            put(
                    totals,
                    name,
                    count,
                    () -> FunctionCounter.builder("holdfast.events", totals, all -> all.getOrDefault(name, 0.0))
                            .description("What has happened to jobs, in all processes")
                            .tags(tags.and("event", name))
                            .register(registry));
        }
    }

    private void gauge(String name, String description, long value) {
        put(
                levels,
                name,
                value,
                () -> Gauge.builder(name, () -> levels.get(name))
                        .description(description)
                        .tags(tags)
                        .register(registry));
    }

    private void time(String name, String description, Duration value) {
        put(
                levels,
                name,
                value.toMillis(),
                () -> TimeGauge.builder(name, () -> levels.get(name), TimeUnit.MILLISECONDS)
                        .description(description)
                        .tags(tags)
                        .register(registry));
    }

    /** Stores a value, and registers its meter the first time. */
    private void put(Map<String, Double> values, String key, long value, Supplier<Meter> register) {
        if (values.put(key, (double) value) == null) {
            meters.add(register.get());
        }
    }
}
