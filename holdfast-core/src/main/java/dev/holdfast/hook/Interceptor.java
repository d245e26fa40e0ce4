package dev.holdfast.hook;

import java.util.Map;

/**
 * Carries context from the code that enqueues a job to the code that runs it, and wraps handlers. Both methods do
 * nothing by default. An interceptor that was added earlier runs outside one that was added later.
 */
public interface Interceptor {

    /**
     * Returns headers for the jobs or entries of one enqueue or publish, through an outbox too. It runs on the caller's
     * thread, and what it throws reaches the caller with nothing stored. A header that the job already has is kept.
     *
     * @param destination the name of the queue or the topic
     */
    default Map<String, String> headers(String destination) {
        return Map.of();
    }

    /**
     * Runs around a worker's handler, on its thread. What it throws counts as thrown by the handler. If it returns
     * without {@linkplain HandlerCall#proceed() proceeding}, the jobs complete unhandled.
     */
    default void around(HandlerCall call) throws Exception {
        call.proceed();
    }
}
