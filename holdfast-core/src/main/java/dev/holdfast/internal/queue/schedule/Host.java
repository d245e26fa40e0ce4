package dev.holdfast.internal.queue.schedule;

import dev.holdfast.internal.redis.Reply;
import dev.holdfast.internal.redis.RetryDeadline;
import dev.holdfast.internal.util.Json;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A partition of a queue, as the schedules in it see it. A script is named by its file in {@code lua/schedule}. */
public interface Host {

    int index();

    String queueName();

    /** Sends a script that needs nothing of the queue's options, and so does not create the queue. */
    CompletableFuture<Reply> send(String script, Json args, RetryDeadline deadline);

    /** As {@link #send}, as a numbered call. */
    CompletableFuture<Reply> sendNumbered(String script, Json args, RetryDeadline deadline);

    /** Sends {@code put.lua}, which is numbered, creates the queue, and is as durable as an enqueue. */
    CompletableFuture<Reply> put(Json args, List<byte[]> raw, RetryDeadline deadline);

    /** Sends {@code fire.lua}, with what a script needs to add jobs. */
    CompletableFuture<Reply> fire(Json args, RetryDeadline deadline);
}
