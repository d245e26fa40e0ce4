package dev.holdfast.jdbc;

import java.util.Collection;
import java.util.HashSet;
import java.util.Set;

/**
 * One walk of a relay through the table, from its lowest id. No position outlives it, so a row that commits late is
 * found by the next. It leaves out what it has found to be stuck, so that such rows cannot fill every batch.
 */
final class TableScan {
    /** Keeps the query small. Beyond it, stuck rows are read and passed over, which is only slower. */
    private static final int MOST_SKIPPED = 500;

    private final Set<String> skippedDestinations = new HashSet<>();
    private final Set<Long> skippedKeys = new HashSet<>();
    private long position = Long.MIN_VALUE;

    TableScan(Collection<String> backingOff) {
        backingOff.forEach(this::skipDestination);
    }

    long position() {
        return position;
    }

    void advanceTo(long id) {
        position = id;
    }

    Set<String> skippedDestinations() {
        return skippedDestinations;
    }

    void skipDestination(String destination) {
        if (skippedDestinations.size() < MOST_SKIPPED) {
            skippedDestinations.add(destination);
        }
    }

    Set<Long> skippedKeys() {
        return skippedKeys;
    }

    void skipKey(long orderHash) {
        if (skippedKeys.size() < MOST_SKIPPED) {
            skippedKeys.add(orderHash);
        }
    }
}
