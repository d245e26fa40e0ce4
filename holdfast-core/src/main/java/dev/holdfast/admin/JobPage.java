package dev.holdfast.admin;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Some of the jobs in one state, and where the next ones start. */
public final class JobPage {
    private final List<JobInfo> jobs;
    private final @Nullable String next;

    /** Creates a page. */
    public JobPage(List<JobInfo> jobs, @Nullable String next) {
        this.jobs = List.copyOf(jobs);
        this.next = next;
    }

    /** Returns the jobs. There may be fewer than were asked for, or none, even though a page follows. */
    public List<JobInfo> jobs() {
        return jobs;
    }

    /** Returns the cursor of the next page, unless this is the last. It is safe in a URL. */
    public Optional<String> next() {
        return Optional.ofNullable(next);
    }
}
