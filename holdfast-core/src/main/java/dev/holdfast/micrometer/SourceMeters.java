package dev.holdfast.micrometer;

import dev.holdfast.Holdfast;
import dev.holdfast.Source;
import dev.holdfast.SourceId;
import dev.holdfast.internal.monitor.SourceFigures;
import dev.holdfast.internal.monitor.SourceFigures.Figure;
import dev.holdfast.internal.monitor.SourceFigures.Metric;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One registry's meters, which show each source as it was last read. One thread refreshes them, and any may scrape. */
final class SourceMeters {
    private static final Logger LOG = LoggerFactory.getLogger(SourceMeters.class);

    private record Key(Metric metric, Map<String, String> labels) {}

    private record Series(Meter meter, AtomicReference<Double> value) {}

    private final Holdfast holdfast;
    private final MeterRegistry registry;
    private final Map<SourceId, Map<Key, Series>> bySource = new HashMap<>();

    SourceMeters(Holdfast holdfast, MeterRegistry registry) {
        this.holdfast = holdfast;
        this.registry = registry;
    }

    /** A queue has an empty group, since Prometheus wants the same tags on all meters of one name. */
    static Tags tagsOf(SourceId source) {
        return Tags.of("source", source.name(), "group", source.group().orElse(""));
    }

    void refresh() {
        Set<SourceId> unread = new HashSet<>(bySource.keySet());
        try {
            Set<String> unlistedTopics = new HashSet<>();
            for (Source<byte[]> source : holdfast.sources()) {
                List<Figure> figures = SourceFigures.read(source);
                show(source.id(), figures);
                unread.remove(source.id());
                if (SourceFigures.isUnlisted(source.id()) && figures.contains(SourceFigures.UNREADABLE)) {
                    unlistedTopics.add(source.id().name());
                }
            }
            for (SourceId missing : unread) {
                // The groups of a topic that cannot be listed are unreadable, and not gone.
                if (missing.group().isPresent() && unlistedTopics.contains(missing.name())) {
                    show(missing, List.of(SourceFigures.UNREADABLE));
                } else {
                    seriesOf(missing).values().forEach(series -> registry.remove(series.meter()));
                    bySource.remove(missing);
                }
            }
        } catch (RuntimeException e) {
            // An outage has been logged already, and the gauges say what this would.
            LOG.debug("The queues and groups could not be read.", e);
            unread.forEach(source -> show(source, List.of(SourceFigures.UNREADABLE)));
        }
    }

    /** A gauge that stood still would hide a growing backlog. Totals do stand still, since a gap would be a reset. */
    private void show(SourceId source, List<Figure> figures) {
        Map<Key, Series> known = seriesOf(source);
        Map<Key, Series> stale = new HashMap<>(known);
        for (Figure figure : figures) {
            Key key = new Key(figure.metric(), figure.labels());
            stale.remove(key);
            known.computeIfAbsent(key, same -> register(source, figure)).value().set((double) figure.value());
        }
        stale.keySet().removeIf(key -> key.metric().type == SourceFigures.Type.COUNTER);
        stale.values().forEach(series -> series.value().set(Double.NaN));
    }

    private Map<Key, Series> seriesOf(SourceId source) {
        return bySource.computeIfAbsent(source, same -> new HashMap<>());
    }

    private Series register(SourceId source, Figure figure) {
        Metric metric = figure.metric();
        String name = "holdfast." + metric.name().toLowerCase(Locale.ROOT).replace('_', '.');
        Tags tags = tagsOf(source)
                .and(figure.labels().entrySet().stream()
                        .map(label -> Tag.of(label.getKey(), label.getValue()))
                        .toList());
        AtomicReference<Double> value = new AtomicReference<>((double) figure.value());
        Meter meter = switch (metric.type) {
            case GAUGE ->
                Gauge.builder(name, value::get)
                        .description(metric.description)
                        .tags(tags)
                        .register(registry);
            case TIME ->
                TimeGauge.builder(name, value::get, TimeUnit.MILLISECONDS)
                        .description(metric.description)
                        .tags(tags)
                        .register(registry);
            case COUNTER ->
                FunctionCounter.builder(name, value, AtomicReference::get)
                        .description(metric.description)
                        .tags(tags)
                        .register(registry);
        };
        return new Series(meter, value);
    }
}
