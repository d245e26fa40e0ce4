package dev.holdfast.jdbc;

import dev.holdfast.internal.util.Limits;
import java.time.Duration;

/** Immutable settings of an inbox. Each setter refuses a bad value with an {@link IllegalArgumentException}. */
public final class InboxOptions {
    private static final InboxOptions DEFAULTS = new InboxOptions("holdfast_inbox", Duration.ofDays(30));

    private final String table;
    private final Duration keepFor;

    private InboxOptions(String table, Duration keepFor) {
        this.table = table;
        this.keepFor = keepFor;
    }

    /** Returns the options of an inbox that keeps its records in {@code holdfast_inbox} for 30 days. */
    public static InboxOptions defaults() {
        return DEFAULTS;
    }

    /** Sets the table: up to 48 letters, digits and underscores, with a schema and a dot in front if need be. */
    public InboxOptions table(String table) {
        return new InboxOptions(Table.checkName(table), keepFor);
    }

    /** Returns the table's name. */
    public String table() {
        return table;
    }

    /** Sets how long a record is kept at the least. A repeat that comes after it has been pruned runs again. */
    public InboxOptions keepFor(Duration time) {
        return new InboxOptions(table, Limits.positive("keepFor", time));
    }

    /** Returns how long a record is kept at the least. */
    public Duration keepFor() {
        return keepFor;
    }
}
