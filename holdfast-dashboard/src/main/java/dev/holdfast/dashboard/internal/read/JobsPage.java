package dev.holdfast.dashboard.internal.read;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.holdfast.JobQueue;
import dev.holdfast.SourceId;
import dev.holdfast.admin.JobInfo;
import dev.holdfast.admin.JobPage;
import dev.holdfast.admin.JobState;
import dev.holdfast.admin.Snapshot;
import dev.holdfast.dashboard.internal.http.Params;
import dev.holdfast.dashboard.internal.http.Refusal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A page of a queue's jobs in one state, or those that a bounded search of them found.
 *
 * @param examined how many jobs were read for it
 * @param next the cursor at which to go on
 * @param waiting how many jobs are in the snapshot
 * @param snapshot keeps a purge to the jobs that were waiting when this was read
 */
public record JobsPage(
        @JsonProperty(SourceStatus.JSON_NAME) SourceStatus sourceStatus,
        JobState state,
        List<JobRow> jobs,
        int examined,
        @Nullable String next,
        long waiting,
        String snapshot) {

    public static final List<JobState> LISTED = List.of(
            JobState.READY, JobState.ACTIVE, JobState.DELAYED, JobState.BLOCKED, JobState.DEAD, JobState.COMPLETED);

    private static final int SEARCH_PAGE_SIZE = 100;
    private static final int SEARCH_PAGES = 10;
    private static final long SEARCH_BYTES = 8L * 1024 * 1024;

    public static JobsPage read(SourceLookup sources, Params params) {
        SourceId id = SourceLookup.idIn(params);
        JobQueue<byte[]> queue = sources.queue(id);
        JobState state = stateIn(params);
        Redacted redacted = sources.redacted(id);
        String search = params.search();
        String cursor = params.text("cursor").orElse(null);
        Snapshot waiting = queue.snapshotWaiting();
        List<JobRow> rows = new ArrayList<>();
        int examined = 0;
        long bytes = 0;
        int pagesLeft = search.isEmpty() ? 1 : SEARCH_PAGES;
        do {
            JobPage page = page(queue, state, search.isEmpty() ? Slice.SIZE : SEARCH_PAGE_SIZE, cursor);
            for (JobInfo job : page.jobs()) {
                JobRow.matching(search, job, redacted).ifPresent(rows::add);
                bytes += job.payload().map(payload -> payload.length).orElse(0);
            }
            examined += page.jobs().size();
            cursor = page.next().orElse(null);
        } while (cursor != null && --pagesLeft > 0 && rows.size() < Slice.SIZE && bytes < SEARCH_BYTES);
        return new JobsPage(SourceStatus.of(queue), state, rows, examined, cursor, waiting.count(), waiting.toString());
    }

    public boolean listsWaitingJobs() {
        return !jobs.isEmpty() && (state == JobState.READY || state == JobState.DELAYED || state == JobState.BLOCKED);
    }

    private static JobPage page(JobQueue<byte[]> queue, JobState state, int limit, @Nullable String cursor) {
        return Refusal.ifIllegal(() -> cursor == null ? queue.jobs(state, limit) : queue.jobs(state, limit, cursor));
    }

    private static JobState stateIn(Params params) {
        String wanted = params.text("state").orElse("ready");
        return LISTED.stream()
                .filter(state -> state.name().equalsIgnoreCase(wanted))
                .findFirst()
                .orElseThrow(() ->
                        Refusal.badRequest("'state' must be ready, active, delayed, blocked, dead or completed."));
    }
}
