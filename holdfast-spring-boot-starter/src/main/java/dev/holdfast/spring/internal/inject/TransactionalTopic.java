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
        return deferral.isNeeded()
                ? publishAll(Collections.singletonList(payload)).get(0)
                : super.publish(payload);
    }

    @Override
    public List<Enqueued> publishAll(Iterable<? extends T> payloads) {
        return deferral.isNeeded() ? deferral.publish(delegate(), payloads) : super.publishAll(payloads);
    }
}
