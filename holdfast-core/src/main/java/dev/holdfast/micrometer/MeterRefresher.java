package dev.holdfast.micrometer;

import dev.holdfast.Holdfast;
import dev.holdfast.HoldfastException;
import dev.holdfast.RedisUnavailableException;
import dev.holdfast.Source;
import dev.holdfast.SourceId;
import dev.holdfast.internal.monitor.Sources;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps one registry's meters in step with the sources of a namespace. It is used by one thread. */
final class MeterRefresher {
    private static final Logger LOG = LoggerFactory.getLogger(MeterRefresher.class);

    private final Holdfast holdfast;
    private final MeterRegistry registry;
    private final Map<SourceId, SourceMeters> known = new HashMap<>();

    MeterRefresher(Holdfast holdfast, MeterRegistry registry) {
        this.holdfast = holdfast;
        this.registry = registry;
    }

    void refresh() {
        Set<SourceId> unread = new HashSet<>(known.keySet());
        try {
            for (Source<byte[]> source : Sources.of(holdfast, (topic, damage) -> markDamaged(topic, unread))) {
                read(source, metersOf(source.id()));
                unread.remove(source.id());
            }
            unread.stream().map(known::remove).forEach(SourceMeters::remove);
        } catch (RuntimeException e) {
            // An outage has been logged already, and the gauges say what this would.
            LOG.debug("The queues and groups could not be read.", e);
            unread.stream().map(known::get).forEach(SourceMeters::markUnreadable);
        }
    }

    private SourceMeters metersOf(SourceId source) {
        return known.computeIfAbsent(source, id -> new SourceMeters(registry, id));
    }

    /** The topic's groups cannot be listed, so {@code *} stands for them, beside any that were read before. */
    private void markDamaged(String topic, Set<SourceId> unread) {
        metersOf(SourceId.ofGroup(topic, "*"));
        known.forEach((id, meters) -> {
            if (id.group().isPresent() && id.name().equals(topic)) {
                meters.markUnreadable();
                unread.remove(id);
            }
        });
    }

    private static void read(Source<byte[]> source, SourceMeters meters) {
        try {
            meters.read(source);
        } catch (HoldfastException e) {
            meters.markUnreadable();
            // Each source that follows could take the whole timeout to fail, while its gauges stood still.
            if (e instanceof RedisUnavailableException) {
                throw e;
            }
        }
    }
}
