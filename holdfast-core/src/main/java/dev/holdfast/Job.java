package dev.holdfast;

import java.time.Instant;
import java.util.Map;
import java.util.OptionalDouble;

/**
 * One run of a job, as its handler sees it.
 *
 * @param <T> the type of the payload
 */
public interface Job<T> {

    /** Returns the job's id, or for a group the id of the stream entry. */
    String id();

    /** Returns the decoded payload. */
    T payload();

    /** Returns 1 plus the number of failures so far. A crash, a release or a {@link RetryAfter} does not raise it. */
    int attempt();

    /** Returns a key for deduplicating effects. It stays the same through retries, rescues and the dead letters. */
    String idempotencyKey();

    /**
     * Returns a number that is higher each time the job is claimed. A database that keeps the highest fence it has seen
     * can refuse the writes of a former owner.
     */
    long fence();

    /** Returns the plain key or the stream that the job came from, or else the name of its queue. */
    String source();

    /** Returns the priority; 0 unless one was set. */
    int priority();

    /** Returns the exact score of a job that came from a plain sorted set. */
    OptionalDouble score();

    /** Returns the headers, in the order in which they were set. */
    Map<String, String> headers();

    /** Returns when Redis accepted the job, or when it was taken from a plain key. */
    Instant enqueuedAt();

    /** Returns when this run fell due: the end of the last delay or backoff, or else {@link #enqueuedAt()}. */
    Instant scheduledFor();

    /**
     * Returns whether this run's result is no longer wanted, because it timed out, lost its lease or outlasted the
     * worker's shutdown. The handler's thread is interrupted at the same moment.
     */
    boolean isCancelled();

    /**
     * Reports that the handler recognised this job as a repeat and skipped its work. If the job then completes, it is
     * counted among the duplicates skipped.
     */
    void markDuplicate();
}
