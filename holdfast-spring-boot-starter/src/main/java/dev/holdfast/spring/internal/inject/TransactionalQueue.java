package dev.holdfast.spring.internal.inject;

import dev.holdfast.Enqueued;
import dev.holdfast.JobOptions;
import dev.holdfast.JobQueue;
import dev.holdfast.hook.ForwardingQueue;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** A queue whose enqueues belong to the transaction in progress, if there is one. */
final class TransactionalQueue<T> extends ForwardingQueue<T> {
    private final Deferral deferral;

    TransactionalQueue(JobQueue<T> queue, Deferral deferral) {
        super(queue);
        this.deferral = deferral;
    }

    @Override
    public Enqueued enqueue(T payload, JobOptions options) {
        return defers(payload, options) ? Enqueued.deferred() : super.enqueue(payload, options);
    }

    /** A future that waited for the commit would hang a transaction that waits for it. */
    @Override
    public CompletableFuture<Enqueued> enqueueAsync(T payload, JobOptions options) {
        return defers(payload, options)
                ? CompletableFuture.completedFuture(Enqueued.deferred())
                : super.enqueueAsync(payload, options);
    }

    @Override
    public List<Enqueued> enqueueAll(Iterable<? extends T> payloads, Function<? super T, JobOptions> options) {
        if (!deferral.mayApply()) {
            return super.enqueueAll(payloads, options);
        }
        List<T> all = Deferral.listOf(payloads);
        return deferral.enqueue(delegate(), all, options) ? Deferral.answers(all) : super.enqueueAll(all, options);
    }

    private boolean defers(T payload, JobOptions options) {
        return deferral.mayApply() && deferral.enqueue(delegate(), Collections.singletonList(payload), one -> options);
    }
}
