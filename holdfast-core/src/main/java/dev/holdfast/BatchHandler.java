package dev.holdfast;

/**
 * The code that runs several jobs in one call, such as one bulk insert. Each job keeps its own attempts and outcome.
 *
 * @param <T> the type of the payloads
 */
@FunctionalInterface
public interface BatchHandler<T> {

    /**
     * Runs jobs. Returning completes those that were not {@linkplain Batch#fail failed}.
     *
     * @throws Exception fails all the others, each as if a {@link Handler} had thrown it
     */
    void handle(Batch<T> batch) throws Exception;
}
