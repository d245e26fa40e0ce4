package dev.holdfast.dashboard.internal.read;

import dev.holdfast.Group;
import dev.holdfast.GroupStats;
import dev.holdfast.JobQueue;
import dev.holdfast.QueueStats;
import dev.holdfast.Source;
import dev.holdfast.SourceId;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * What Redis knows of every queue and group, in Prometheus' text format. The series are those of core's {@code
 * SourceMetrics}, and a test holds the two together. Using that here would bring Micrometer and a Prometheus registry
 * into every application with a dashboard.
 */
public final class Metrics {
    public static final String TYPE = "text/plain; version=0.0.4; charset=utf-8";

    private enum Family {
        JOBS("Jobs in a state"),
        EVENTS_TOTAL("What has happened to jobs, in all processes"),
        OLDEST_AGE_SECONDS("How long ago the oldest ready job fell due"),
        LONGEST_IDLE_SECONDS("The longest idle time of a pending entry"),
        PAUSED("1 if the queue is paused"),
        WORKERS("Live workers that serve the source"),
        READABLE("1 if the source could be read");

        private final String help;

        Family(String help) {
            this.help = help;
        }

        String metric() {
            return "holdfast_" + name().toLowerCase(Locale.ROOT);
        }

        String header() {
            String type = this == EVENTS_TOTAL ? "counter" : "gauge";
            return "# HELP %s %s\n# TYPE %s %s\n".formatted(metric(), help, metric(), type);
        }
    }

    private final Map<Family, StringBuilder> families = new EnumMap<>(Family.class);

    private Metrics() {}

    public static String scrape(SourceLookup sources) {
        Metrics metrics = new Metrics();
        List<Unreadable> unreadable =
                Unreadable.among(sources.all(), id -> sources.listed(id).ifPresent(metrics::measure));
        unreadable.forEach(damaged -> metrics.add(Family.READABLE, labelsOf(damaged.source()), 0));
        return String.join("", metrics.families.values());
    }

    private static String labelsOf(SourceId id) {
        return "source=\"%s\",group=\"%s\""
                .formatted(escape(id.name()), escape(id.group().orElse("")));
    }

    private void measure(Source<byte[]> source) {
        String labels = labelsOf(source.id());
        if (source instanceof JobQueue<byte[]> queue) {
            QueueStats stats = queue.stats();
            addCounts(stats.counts(), List.of("upstream", "ready", "delayed", "blocked", "active", "dead"), labels);
            add(Family.OLDEST_AGE_SECONDS, labels, seconds(stats.oldestReadyAge()));
            add(Family.PAUSED, labels, stats.isPaused() ? 1 : 0);
        } else {
            GroupStats stats = ((Group<byte[]>) source).stats();
            addCounts(stats.counts(), List.of("lag", "pending", "ready", "delayed", "active", "dead"), labels);
            add(Family.LONGEST_IDLE_SECONDS, labels, seconds(stats.longestIdle()));
        }
        add(Family.WORKERS, labels, source.workerCount());
        add(Family.READABLE, labels, 1);
    }

    private void addCounts(Map<String, Long> counts, List<String> states, String labels) {
        counts.forEach((name, count) -> {
            if (states.contains(name)) {
                add(Family.JOBS, labels + ",state=\"" + name + "\"", count);
            } else {
                add(Family.EVENTS_TOTAL, labels + ",event=\"" + name + "\"", count);
            }
        });
    }

    private void add(Family family, String labels, Number value) {
        families.computeIfAbsent(family, same -> new StringBuilder(family.header()))
                .append("%s{%s} %s\n".formatted(family.metric(), labels, value));
    }

    private static double seconds(Duration time) {
        return time.toMillis() / 1000.0;
    }

    private static String escape(String value) {
        return value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
    }
}
