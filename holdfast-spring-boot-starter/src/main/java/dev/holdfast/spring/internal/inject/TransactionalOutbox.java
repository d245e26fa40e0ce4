package dev.holdfast.spring.internal.inject;

import dev.holdfast.JobOptions;
import dev.holdfast.JobQueue;
import dev.holdfast.Topic;
import java.util.List;
import java.util.function.Function;

/** The outbox, as far as injected handles need it. They work without its libraries. */
public interface TransactionalOutbox {

    /** Returns whether the transaction in progress is one that can write to the outbox's database. */
    boolean joinsTransaction();

    <T> void enqueue(JobQueue<T> queue, List<T> payloads, Function<? super T, JobOptions> options);

    <T> void publish(Topic<T> topic, List<T> payloads);
}
