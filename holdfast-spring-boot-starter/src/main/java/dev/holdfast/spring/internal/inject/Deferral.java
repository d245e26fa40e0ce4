package dev.holdfast.spring.internal.inject;

import dev.holdfast.Enqueued;
import dev.holdfast.JobOptions;
import dev.holdfast.JobQueue;
import dev.holdfast.Topic;
import dev.holdfast.internal.relay.Handover;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Ties jobs to the transaction in progress: through the outbox if it can take them, and otherwise in memory. */
final class Deferral {
    static final String NEEDS = "org.springframework.transaction.support.TransactionSynchronizationManager";

    private final Handover handover;
    private final @Nullable TransactionalOutbox outbox;

    Deferral(Handover handover, @Nullable TransactionalOutbox outbox) {
        this.handover = handover;
        this.outbox = outbox;
    }

    boolean isNeeded() {
        return TransactionSynchronizationManager.isActualTransactionActive()
                && TransactionSynchronizationManager.isSynchronizationActive();
    }

    <T> List<Enqueued> enqueue(
            JobQueue<T> queue, Iterable<? extends T> payloads, Function<? super T, JobOptions> options) {
        List<T> all = listOf(payloads);
        if (outbox != null && outbox.joinsTransaction()) {
            outbox.enqueue(queue, all, options);
        } else {
            HeldJobs.hold(
                    handover,
                    all.stream()
                            .map(one -> handover.pack(queue, one, options.apply(one)))
                            .toList());
        }
        return Collections.nCopies(all.size(), Enqueued.deferred());
    }

    <T> List<Enqueued> publish(Topic<T> topic, Iterable<? extends T> payloads) {
        List<T> all = listOf(payloads);
        if (outbox != null && outbox.joinsTransaction()) {
            outbox.publish(topic, all);
        } else {
            HeldJobs.hold(
                    handover, all.stream().map(one -> handover.pack(topic, one)).toList());
        }
        return Collections.nCopies(all.size(), Enqueued.deferred());
    }

    private static <T> List<T> listOf(Iterable<? extends T> payloads) {
        List<T> all = new ArrayList<>();
        payloads.forEach(all::add);
        return all;
    }
}
