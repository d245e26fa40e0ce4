package dev.holdfast.dashboard.internal.read;

import dev.holdfast.admin.DeadLetter;
import dev.holdfast.admin.JobInfo;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A job in a list.
 *
 * @param time what matters in its state: when it is or was due, was claimed, died or completed
 * @param error the first line of its last failure
 */
public record JobRow(
        String id,
        Excerpt payload,
        int attempts,
        Instant time,
        @Nullable String error,
        @Nullable String holder) {

    /** Returns the row, if the payload or the error holds the text that is searched for. */
    static Optional<JobRow> matching(String search, JobInfo job, Redacted redacted) {
        Instant time = switch (job.state()) {
            case ACTIVE -> job.lease().map(JobInfo.Lease::since).orElse(job.dueAt());
            case DEAD -> job.lastFailedAt().orElse(job.dueAt());
            default -> job.endedAt().orElse(job.dueAt());
        };
        byte[] stored = job.payload().orElse(new byte[0]);
        String payload = redacted.payload(stored);
        String error = job.error().map(redacted::error).map(Excerpt::headline).orElse(null);
        String holder = job.lease().map(JobInfo.Lease::holder).orElse(null);
        return new JobRow(job.id(), Excerpt.forList(payload, stored.length), job.attempts(), time, error, holder)
                .ifMatching(search, payload);
    }

    static Optional<JobRow> matching(String search, DeadLetter letter, Redacted redacted) {
        byte[] stored = letter.payload();
        String payload = redacted.payload(stored);
        String error = Excerpt.headline(redacted.error(letter.error()));
        Excerpt start = Excerpt.forList(payload, stored.length);
        return new JobRow(letter.id(), start, letter.attempts(), letter.lastFailedAt(), error, null)
                .ifMatching(search, payload);
    }

    private Optional<JobRow> ifMatching(String search, String wholePayload) {
        boolean matches = search.isEmpty() || holds(wholePayload, search) || (error != null && holds(error, search));
        return matches ? Optional.of(this) : Optional.empty();
    }

    private static boolean holds(String text, String search) {
        return text.toLowerCase(Locale.ROOT).contains(search.toLowerCase(Locale.ROOT));
    }
}
