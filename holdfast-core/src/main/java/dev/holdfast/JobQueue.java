package dev.holdfast;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * A named queue. Each job is run by one consumer at a time, at least once. A handle is safe for concurrent use.
 *
 * <p>An enqueue ends in one of three ways. It returns, and the job is stored. It throws {@link
 * OutcomeUnknownException}, and the job is stored once or not at all. Or it throws anything else, and nothing was
 * stored.
 *
 * @param <T> the type of the payloads
 */
public non-sealed interface JobQueue<T> extends Source<T> {

    /**
     * Adds a job. Concurrent calls share a round trip.
     *
     * @throws IllegalArgumentException if the payload is too large or cannot be encoded
     */
    Enqueued enqueue(T payload);

    /** Adds a job with options. */
    Enqueued enqueue(T payload, JobOptions options);

    /**
     * Adds a job without waiting for Redis. The jobs of one thread arrive in the order of its calls. The call itself
     * waits only when about 32 MiB are already waiting to be sent, or for the queue's settings at this client's first
     * job with a unique key. It throws only for a bad argument.
     */
    CompletableFuture<Enqueued> enqueueAsync(T payload);

    /** As {@link #enqueueAsync(Object)}, with options. */
    CompletableFuture<Enqueued> enqueueAsync(T payload, JobOptions options);

    /**
     * Adds jobs in order, up to 1,000 in a round trip. Every payload is encoded and checked before the first is sent.
     *
     * @return a result for each payload, in the same order
     * @throws BulkException if Redis failed after some of the jobs were accepted
     */
    List<Enqueued> enqueueAll(Iterable<? extends T> payloads);

    /** As {@link #enqueueAll(Iterable)}, with the same options for every job. */
    List<Enqueued> enqueueAll(Iterable<? extends T> payloads, JobOptions options);

    /** As {@link #enqueueAll(Iterable)}, with options that depend on the payload. */
    List<Enqueued> enqueueAll(Iterable<? extends T> payloads, Function<? super T, JobOptions> options);

    /**
     * Takes jobs for a loop of the caller's own. It returns as soon as it has any.
     *
     * @param count the most jobs to take
     * @param wait how long to wait if there are none; zero to look once
     * @return the claims, or an empty list if there was no job or the thread was interrupted while it waited for one
     * @throws HoldfastException if Redis does not answer; an outage never looks like an empty queue
     */
    List<Claim<T>> claim(int count, Duration wait);

    /** As {@link #claim(int, Duration)}, with a lease and a retry policy. */
    List<Claim<T>> claim(int count, Duration wait, ClaimOptions options);

    /**
     * Changes the priority of a job that is ready, delayed or blocked.
     *
     * @return false if no job with this id is waiting
     */
    boolean changePriority(String id, int priority);

    /** Returns the counts of one instant. */
    QueueStats stats();

    /** Returns the options in force, as stored in Redis. */
    QueueOptions options();

    /**
     * Overrides the options that are set in {@code overrides}, for every process. An override beats what code passes to
     * {@link Holdfast#queue(String, Class, QueueOptions)} until it is {@linkplain #unset unset}.
     *
     * @throws HoldfastException if the options cannot be used as they would be; nothing is changed then
     */
    void configure(QueueOptions overrides);

    /**
     * Removes an override, so that the option is again what code last set it to.
     *
     * @throws HoldfastException if the options cannot be used as they would be; nothing is changed then
     */
    void unset(QueueOptions.Name option);

    /** Removes the queue with its jobs, options and counters. {@linkplain PlainKeys Plain keys} are left alone. */
    void delete();
}
