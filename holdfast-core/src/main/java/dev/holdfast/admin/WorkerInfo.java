package dev.holdfast.admin;

import dev.holdfast.SourceId;
import dev.holdfast.Worker;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What a live worker last said of itself. It reports within a second of any change, and otherwise every 10 seconds.
 * Times are on Redis' clock.
 */
public final class WorkerInfo {
    private final String name;
    private final String host;
    private final int concurrency;
    private final Map<SourceId, Integer> held;
    private final Health health;
    private final Instant startedAt;
    private final Instant lastSeenAt;

    /** Creates a report. */
    public WorkerInfo(
            String name,
            String host,
            int concurrency,
            Map<SourceId, Integer> held,
            Health health,
            Instant startedAt,
            Instant lastSeenAt) {
        this.name = name;
        this.host = host;
        this.concurrency = concurrency;
        this.held = Collections.unmodifiableMap(new LinkedHashMap<>(held));
        this.health = health;
        this.startedAt = startedAt;
        this.lastSeenAt = lastSeenAt;
    }

    /** Returns the {@linkplain Worker#name() name} that its leases carry. */
    public String name() {
        return name;
    }

    /** Returns the name of its machine or container. */
    public String host() {
        return host;
    }

    /** Returns how many handler calls it runs at once, at most. */
    public int concurrency() {
        return concurrency;
    }

    /** Returns the sources that it serves, in the order in which their handlers were added. */
    public List<SourceId> sources() {
        return List.copyOf(held.keySet());
    }

    /** Returns how many jobs it holds of each source that it serves. */
    public Map<SourceId, Integer> held() {
        return held;
    }

    /** Returns its {@linkplain Worker#health() health}. */
    public Health health() {
        return health;
    }

    /** Returns when it started. */
    public Instant startedAt() {
        return startedAt;
    }

    /** Returns its last sign of life. It leaves the list 30 seconds after that. */
    public Instant lastSeenAt() {
        return lastSeenAt;
    }

    @Override
    public String toString() {
        return name + " " + health.status() + ", holding " + held;
    }
}
