package dev.holdfast.dashboard.internal.read;

import dev.holdfast.Group;
import dev.holdfast.GroupStats;
import dev.holdfast.HoldfastException;
import dev.holdfast.JobQueue;
import dev.holdfast.QueueStats;
import dev.holdfast.RedisUnavailableException;
import dev.holdfast.Source;
import dev.holdfast.SourceId;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What Redis knows of every queue and group, in Prometheus' text format. */
public final class Metrics {
    public static final String TYPE = "text/plain; version=0.0.4; charset=utf-8";

    private final Map<String, StringBuilder> families = new TreeMap<>();

    private Metrics() {}

    public static String scrape(Sources sources) {
        Metrics metrics = new Metrics();
        for (SourceId id : sources.all()) {
            String labels = "source=\"%s\",group=\"%s\""
                    .formatted(escape(id.name()), escape(id.group().orElse("")));
            try {
                sources.listed(id).ifPresent(source -> metrics.measure(source, labels));
                metrics.add("readable", labels, 1);
            } catch (RedisUnavailableException e) {
                throw e;
            } catch (HoldfastException damaged) {
                metrics.add("readable", labels, 0);
            }
        }
        return String.join("", metrics.families.values());
    }

    private void measure(Source<byte[]> source, String labels) {
        if (source instanceof JobQueue<byte[]> queue) {
            QueueStats stats = queue.stats();
            addCounts(stats.counts(), List.of("upstream", "ready", "delayed", "blocked", "active", "dead"), labels);
            add("oldest_age_seconds", labels, seconds(stats.oldestReadyAge()));
            add("paused", labels, stats.isPaused() ? 1 : 0);
        } else {
            GroupStats stats = ((Group<byte[]>) source).stats();
            addCounts(stats.counts(), List.of("lag", "pending", "ready", "delayed", "active", "dead"), labels);
            add("longest_idle_seconds", labels, seconds(stats.longestIdle()));
        }
        add("workers", labels, source.workerCount());
    }

    private void addCounts(Map<String, Long> counts, List<String> states, String labels) {
        counts.forEach((name, count) -> {
            if (states.contains(name)) {
                add("jobs", labels + ",state=\"" + name + "\"", count);
            } else {
                add("events_total", labels + ",event=\"" + name + "\"", count);
            }
        });
    }

    private void add(String name, String labels, Number value) {
        String type = name.endsWith("_total") ? "counter" : "gauge";
        families.computeIfAbsent(name, same -> new StringBuilder("# TYPE holdfast_%s %s\n".formatted(name, type)))
                .append("holdfast_%s{%s} %s\n".formatted(name, labels, value));
    }

    private static double seconds(Duration time) {
        return time.toMillis() / 1000.0;
    }

    private static String escape(String value) {
        return value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
    }
}
