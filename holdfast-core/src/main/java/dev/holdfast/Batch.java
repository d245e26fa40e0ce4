package dev.holdfast;

import java.util.List;

/**
 * The jobs of one call of a {@link BatchHandler}.
 *
 * @param <T> the type of the payloads
 */
public interface Batch<T> {

    /** Returns the jobs in the order in which they were claimed. There is at least one. */
    List<Job<T>> jobs();

    /** Returns the payloads of {@link #jobs()}, in the same order. */
    List<T> payloads();

    /**
     * Fails one job as if a {@link Handler} had thrown {@code cause} for it, and leaves the others alone. It takes
     * effect when the call ends, and any thread may report it until then.
     *
     * @throws IllegalArgumentException if the job is not one of this batch
     */
    void fail(Job<T> job, Throwable cause);
}
