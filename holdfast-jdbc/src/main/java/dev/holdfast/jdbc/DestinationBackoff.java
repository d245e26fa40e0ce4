package dev.holdfast.jdbc;

import dev.holdfast.HoldfastException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The destinations that have not taken a relay's rows of late. Each rests for a while, and is logged once. */
final class DestinationBackoff {
    private static final Logger LOG = LoggerFactory.getLogger(Relay.class);
    private static final Duration FIRST_REST = Duration.ofMillis(50);
    private static final Duration LONGEST_REST = Duration.ofSeconds(2);

    /** Another relay may have moved the rows, and then this one never hears that all is well again. */
    private static final Duration FORGOTTEN_AFTER = Duration.ofMinutes(1);

    private record Holdup(int failures, long restsUntilNanos) {}

    private final Map<String, Holdup> byDestination = new HashMap<>();

    /** Returns a wait that doubles with each earlier failure. */
    static Duration backoff(Duration first, int earlierFailures, Duration longest) {
        Duration doubled = first.multipliedBy(1L << Math.max(0, Math.min(earlierFailures, Short.SIZE)));
        return doubled.compareTo(longest) < 0 ? doubled : longest;
    }

    List<String> resting() {
        long now = System.nanoTime();
        byDestination.values().removeIf(holdup -> now - holdup.restsUntilNanos() > FORGOTTEN_AFTER.toNanos());
        return byDestination.entrySet().stream()
                .filter(holdup -> holdup.getValue().restsUntilNanos() - now > 0)
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Notes that a destination took some rows, so that its next rest is a short one. */
    void noteProgress(String destination) {
        byDestination.computeIfPresent(destination, (same, holdup) -> new Holdup(0, holdup.restsUntilNanos()));
    }

    void noteFailure(String destination, HoldfastException cause) {
        Holdup earlier = byDestination.get(destination);
        if (earlier == null) {
            LOG.warn("Rows for {} wait in the outbox. {}", destination, cause.getMessage());
        }
        int failures = earlier == null ? 0 : earlier.failures();
        long until =
                System.nanoTime() + backoff(FIRST_REST, failures, LONGEST_REST).toNanos();
        byDestination.put(destination, new Holdup(failures + 1, until));
    }
}
