package dev.holdfast.dashboard.internal.act;

import dev.holdfast.SourceId;
import dev.holdfast.admin.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * What an operator is asked before an action.
 *
 * @param subject the cause or the job that it is limited to
 * @param many null for an action on one job, or on the queue itself
 */
public record Question(
        SourceId source,
        String title,
        @Nullable String subject,
        String consequence,
        String button,
        boolean destructive,
        @Nullable Many many) {

    /**
     * What a question about many jobs adds.
     *
     * @param snapshot of the jobs that the title counts; the form posts it back
     * @param search the one that it is limited to, or empty
     * @param paced whether a rate can be chosen
     */
    public record Many(Snapshot snapshot, String search, boolean paced) {}
}
