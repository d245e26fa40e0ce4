package dev.holdfast.spring.internal.inject;

import dev.holdfast.Enqueued;
import dev.holdfast.Topic;
import dev.holdfast.hook.ForwardingTopic;
import java.util.Collections;
import java.util.List;

/** A topic whose publishes belong to the transaction in progress, if there is one. */
final class TransactionalTopic<T> extends ForwardingTopic<T> {
    private final Deferral deferral;

    TransactionalTopic(Topic<T> topic, Deferral deferral) {
        super(topic);
        this.deferral = deferral;
    }

    @Override
    public Enqueued publish(T payload) {
        return deferral.mayApply() && deferral.publish(delegate(), Collections.singletonList(payload))
                ? Enqueued.deferred()
                : super.publish(payload);
    }

    @Override
    public List<Enqueued> publishAll(Iterable<? extends T> payloads) {
        if (!deferral.mayApply()) {
            return super.publishAll(payloads);
        }
        List<T> all = Deferral.listOf(payloads);
        return deferral.publish(delegate(), all) ? Deferral.answers(all) : super.publishAll(all);
    }
}
