package dev.holdfast.hook;

import static java.util.Objects.requireNonNull;

import dev.holdfast.Enqueued;
import dev.holdfast.Group;
import dev.holdfast.GroupOptions;
import dev.holdfast.Topic;
import java.util.List;
import java.util.Optional;

/**
 * A base for decorating a topic: it passes every call on, so a subclass keeps working as the interface grows.
 * Outboxes and the test kit take it for the topic inside.
 *
 * @param <T> the type of the payloads
 */
public abstract class ForwardingTopic<T> implements Topic<T> {
    private final Topic<T> delegate;

    /** Decorates a topic. */
    protected ForwardingTopic(Topic<T> delegate) {
        this.delegate = requireNonNull(delegate, "delegate");
    }

    /** Returns the topic that is decorated. */
    public final Topic<T> delegate() {
        return delegate;
    }

    @Override
    public String name() {
        return delegate.name();
    }

    @Override
    public boolean exists() {
        return delegate.exists();
    }

    @Override
    public Enqueued publish(T payload) {
        return delegate.publish(payload);
    }

    @Override
    public List<Enqueued> publishAll(Iterable<? extends T> payloads) {
        return delegate.publishAll(payloads);
    }

    @Override
    public Group<T> group(String name, GroupOptions options) {
        return delegate.group(name, options);
    }

    @Override
    public Optional<Group<T>> findGroup(String name) {
        return delegate.findGroup(name);
    }

    @Override
    public List<String> groupNames() {
        return delegate.groupNames();
    }

    @Override
    public void delete() {
        delegate.delete();
    }

    @Override
    public String toString() {
        return delegate.toString();
    }
}
