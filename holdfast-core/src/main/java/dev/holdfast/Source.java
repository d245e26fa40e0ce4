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

    /** Returns the jobs that failed for good. */
    DeadLetters deadLetters();

    /** Checks the counters against what is stored. It changes nothing, works in small steps, and is safe under load. */
    AuditReport audit();
}
