package dev.holdfast;

import dev.holdfast.admin.PendingEntries;

/**
 * A consumer group of a {@link Topic}. Its workers share the entries, and recover those left pending by consumers that
 * are gone. Retries and dead letters belong to this group alone.
 *
 * @param <T> the type of the payloads
 */
public non-sealed interface Group<T> extends Source<T> {

    /** Returns the counts of one instant. */
    GroupStats stats();

    /** Returns the entries that have been delivered and not yet acknowledged. */
    PendingEntries pending();
}
