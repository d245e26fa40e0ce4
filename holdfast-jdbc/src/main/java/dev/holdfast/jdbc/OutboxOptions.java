package dev.holdfast.jdbc;

import dev.holdfast.internal.util.Limits;
import java.time.Duration;

/** Immutable settings of an outbox. Each setter refuses a bad value with an {@link IllegalArgumentException}. */
public final class OutboxOptions {
    private static final OutboxOptions DEFAULTS = new OutboxOptions("holdfast_outbox", 1_000, Duration.ofMillis(100));
    private static final int LARGEST_BATCH = 10_000;

    private final String table;
    private final int batchSize;
    private final Duration pollInterval;

    private OutboxOptions(String table, int batchSize, Duration pollInterval) {
        this.table = table;
        this.batchSize = batchSize;
        this.pollInterval = pollInterval;
    }

    /** Returns the options of an outbox in {@code holdfast_outbox}, whose relays look for rows every 100 ms. */
    public static OutboxOptions defaults() {
        return DEFAULTS;
    }

    /**
     * Sets the table: up to 48 letters, digits and underscores, with a schema and a dot in front if need be. A second
     * table has this name with {@code _routes} after it.
     */
    public OutboxOptions table(String table) {
        return new OutboxOptions(Table.checkName(table), batchSize, pollInterval);
    }

    /** Returns the table's name. */
    public String table() {
        return table;
    }

    /** Sets the most rows that a relay moves in one transaction: 1,000 by default, 10,000 at most. */
    public OutboxOptions batchSize(int rows) {
        if (rows < 1 || rows > LARGEST_BATCH) {
            throw new IllegalArgumentException("batchSize must be from 1 to 10000, but is " + rows + ".");
        }
        return new OutboxOptions(table, rows, pollInterval);
    }

    /** Returns the most rows that a relay moves in one transaction. */
    public int batchSize() {
        return batchSize;
    }

    /** Sets how long an idle relay waits before it looks again, from 1 ms to an hour. See {@link Relay#wake()}. */
    public OutboxOptions pollInterval(Duration time) {
        Limits.between("pollInterval", time, Duration.ofMillis(1), Duration.ofHours(1));
        return new OutboxOptions(table, batchSize, time);
    }

    /** Returns how long an idle relay waits before it looks again. */
    public Duration pollInterval() {
        return pollInterval;
    }
}
