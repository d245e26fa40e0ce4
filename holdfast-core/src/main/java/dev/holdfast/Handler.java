package dev.holdfast;

/**
 * The code that runs a job. A job can run more than once, so its effects should be safe to repeat.
 *
 * @param <T> the type of the payloads
 */
@FunctionalInterface
public interface Handler<T> {

    /**
     * Runs a job. Returning completes it.
     *
     * @throws PermanentFailure to send the job straight to the dead letters
     * @throws RetryAfter to run the job later without spending an attempt
     * @throws Exception anything else spends an attempt, and the job is retried as its {@link RetryPolicy} says
     */
    void handle(Job<T> job) throws Exception;
}
