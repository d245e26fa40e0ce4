package dev.holdfast;

import dev.holdfast.admin.AuditReport;
import dev.holdfast.admin.DeadLetters;

/**
 * Where a worker gets jobs from: a {@link JobQueue} or a {@link Group}.
 *
 * @param <T> the type of the payloads
 */
public sealed interface Source<T> permits JobQueue, Group {

    /** Returns the name of the queue or the group. */
    String name();

    /** Returns what tells this source from every other in its namespace. */
    SourceId id();

    /**
     * Returns how many {@linkplain Holdfast#workers() live workers} serve this source, not counting those that are
     * stuck or closing. It costs one small request.
     */
    int workerCount();

    /** Returns the jobs that failed for good. */
    DeadLetters deadLetters();

    /** Checks the counters against what is stored. It changes nothing, works in small steps, and is safe under load. */
    AuditReport audit();
}
