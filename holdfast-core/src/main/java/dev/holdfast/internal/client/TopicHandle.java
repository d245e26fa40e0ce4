package dev.holdfast.internal.client;

import static java.util.Objects.requireNonNull;

import dev.holdfast.Codec;
import dev.holdfast.Enqueued;
import dev.holdfast.Group;
import dev.holdfast.GroupOptions;
import dev.holdfast.Topic;
import dev.holdfast.TopicOptions;
import dev.holdfast.internal.codec.Payloads;
import dev.holdfast.internal.feed.Appender;
import dev.holdfast.internal.feed.Bulk;
import dev.holdfast.internal.topic.EntryFields;
import dev.holdfast.internal.topic.GroupStore;
import dev.holdfast.internal.topic.TopicStore;
import dev.holdfast.internal.util.Limits;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A topic, seen through one codec and one layout. */
final class TopicHandle<T> implements Topic<T> {
    private final Client client;
    private final TopicStore store;
    private final Codec<T> codec;
    private final TopicOptions.Layout layout;

    TopicHandle(Client client, TopicStore store, Codec<T> codec, TopicOptions.Layout layout) {
        this.client = client;
        this.store = store;
        this.codec = codec;
        this.layout = layout;
    }

    @Override
    public String name() {
        return store.name();
    }

    @Override
    public boolean exists() {
        return open().exists();
    }

    @Override
    public Enqueued publish(T payload) {
        return open().appender().append(fieldsOf(payload));
    }

    @Override
    public List<Enqueued> publishAll(Iterable<? extends T> payloads) {
        Appender<EntryFields> appender = open().appender();
        Map<String, String> headers = headers();
        return Bulk.add(
                Payloads.<T, EntryFields>convertAll(payloads, payload -> fieldsOf(payload, headers)),
                entry -> appender);
    }

    @Override
    public Group<T> group(String name, GroupOptions options) {
        GroupStore group = open().group(Limits.name("group name", name), requireNonNull(options, "options"));
        group.create();
        return new GroupHandle<>(client, name(), group, codec);
    }

    @Override
    public Optional<Group<T>> findGroup(String name) {
        return groupNames().contains(requireNonNull(name, "name"))
                ? Optional.of(new GroupHandle<>(client, name(), store.group(name, GroupOptions.defaults()), codec))
                : Optional.empty();
    }

    @Override
    public List<String> groupNames() {
        return open().groupNames();
    }

    @Override
    public void delete() {
        open().delete();
    }

    @Override
    public String toString() {
        return "topic '" + name() + "'";
    }

    Client client() {
        return client;
    }

    Codec<T> codec() {
        return codec;
    }

    TopicStore store() {
        return store;
    }

    Destination destination() {
        return new Destination(name(), store.stream());
    }

    EntryFields fieldsOf(T payload) {
        return fieldsOf(payload, headers());
    }

    private EntryFields fieldsOf(T payload, Map<String, String> headers) {
        return EntryFields.of(client.payloads().encode(codec, payload), layout).withHeaders(headers);
    }

    private Map<String, String> headers() {
        return client.hooks().interceptors().headers(name());
    }

    private TopicStore open() {
        client.checkOpen();
        return store;
    }
}
