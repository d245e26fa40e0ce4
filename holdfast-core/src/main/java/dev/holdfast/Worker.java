package dev.holdfast;

import dev.holdfast.admin.Health;
import java.time.Duration;

/**
 * Runs handlers for one or more sources. It renews the leases of its jobs, rescues those of dead workers, and rides out
 * outages of any length. It keeps the JVM alive until it is closed.
 */
public interface Worker extends AutoCloseable {

    /** Returns the name that this worker's leases carry. No other worker has it. */
    String name();

    /**
     * Returns whether the worker is doing its work. It fails once one of the worker's loops, or its calls for one
     * source, have got nowhere for 5 seconds. It sends nothing to Redis and never blocks.
     */
    Health health();

    /** Waits until the worker has been closed, by another thread or by the JVM's shutdown. */
    void await() throws InterruptedException;

    /** As {@link #await()}, but returns false if the worker is still running after {@code timeout}. */
    boolean await(Duration timeout) throws InterruptedException;

    /**
     * Stops claiming and waits for the running jobs. Those that outlast the {@linkplain Builder#shutdownGrace grace
     * time} are interrupted and released, with no attempt spent. Called from one of this worker's handlers or
     * listeners, it starts the shutdown and returns at once.
     */
    @Override
    void close();

    /** The settings of a worker. Each setter refuses a bad value with an {@link IllegalArgumentException}. */
    interface Builder {

        /**
         * Sets how many jobs or batches run at once, over all sources. If it is not set, the sources share 16 slots, and
         * a handler whose {@linkplain HandlerOptions#concurrency(int) own concurrency} is higher gets that many besides.
         */
        Builder concurrency(int concurrency);

        /**
         * Sets whether the worker also claims the jobs that it expects to start in the next 5 ms, which makes quick jobs
         * several times as fast. The default is true. A job that has no slot after 20 ms goes back to its place.
         */
        Builder claimAhead(boolean enabled);

        /**
         * Sets how long after the worker's last sign of life its jobs may be rescued. The default is 10 seconds. A job
         * may run for any time, since its lease is renewed.
         *
         * <p>After an outage of more than 2 seconds, owners get time to renew before anything is rescued. A lease of
         * less than 3 seconds can run out during a shorter outage, and its job may then run again.
         */
        Builder lease(Duration lease);

        /** Sets the retry policy of handlers that have none of their own. See {@link RetryPolicy#defaults()}. */
        Builder retry(RetryPolicy retry);

        /** Sets the timeout of handlers that have none of their own. By default there is none. */
        Builder timeout(Duration timeout);

        /** Sets how long running jobs get to finish at shutdown. The default is 25 seconds. */
        Builder shutdownGrace(Duration grace);

        /** Sets whether the JVM's shutdown, as on SIGTERM, closes the worker. The default is true. */
        Builder shutdownHook(boolean enabled);

        /**
         * Gives a source slots only while those that were added before it have no job that can start. The later ones
         * can then starve.
         */
        Builder strictOrder();

        /**
         * Serves a source. Those that have a backlog get equal shares of the slots, unless there is a {@linkplain
         * HandlerOptions#weight(int) weight} or a {@linkplain #strictOrder() strict order}.
         */
        <T> Builder handle(Source<T> source, Handler<T> handler);

        /** Serves a source with settings that beat the worker's. */
        <T> Builder handle(Source<T> source, HandlerOptions options, Handler<T> handler);

        /**
         * Serves a source in batches. A batch holds the jobs that are ready, and never waits to fill. It uses one slot,
         * and has the shortest timeout of its jobs.
         *
         * @param size the most jobs in a batch, from 1 to 1,000
         */
        <T> Builder handleBatches(Source<T> source, int size, BatchHandler<T> handler);

        /** Serves a source in batches, with settings that beat the worker's. */
        <T> Builder handleBatches(Source<T> source, int size, HandlerOptions options, BatchHandler<T> handler);

        /**
         * Starts the worker.
         *
         * @throws IllegalStateException if there is no handler, if there are both weights and a strict order, or if a
         *     handler's concurrency is above the one that was set for the worker
         * @throws HoldfastException if Redis does not answer, or a source cannot be used; no job is claimed then
         */
        Worker start();
    }
}
