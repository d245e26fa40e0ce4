package dev.holdfast.internal.topic;

import dev.holdfast.Enqueued;
import dev.holdfast.GroupOptions;
import dev.holdfast.HoldfastException;
import dev.holdfast.TopicOptions;
import dev.holdfast.internal.redis.Callers;
import dev.holdfast.internal.redis.Catalog;
import dev.holdfast.internal.redis.Keyspace;
import dev.holdfast.internal.redis.Redis;
import dev.holdfast.internal.redis.Reply;
import dev.holdfast.internal.redis.Request;
import dev.holdfast.internal.redis.RetryDeadline;
import dev.holdfast.internal.script.Script;
import dev.holdfast.internal.store.Appender;
import dev.holdfast.internal.store.Markers;
import dev.holdfast.internal.util.Futures;
import dev.holdfast.internal.util.Json;
import dev.holdfast.internal.util.Pages;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One topic in Redis. A client has one for each name and key, which all its handles on that topic share. */
public final class TopicStore {
    private final String name;
    private final String stream;
    private final Redis redis;
    private final Keyspace keyspace;
    private final Catalog catalog;
    private final Callers callers;
    private final List<byte[]> keys;
    private final Appender<EntryFields> appender;
    private final Markers<EntryFields> markers;

    /** The retention rules that this process's code has set, to be put back if the topic is flushed. */
    private volatile @Nullable String retention;

    private volatile boolean registered;

    public TopicStore(String name, String stream, Redis redis, Keyspace keyspace, Catalog catalog) {
        this.name = name;
        this.stream = stream;
        this.redis = redis;
        this.keyspace = keyspace;
        this.catalog = catalog;
        this.callers = new Callers(redis.timeout());
        this.keys = Script.named("topic/include/layout")
                .keys(key -> key.equals("stream") ? stream : keyspace.topic(stream) + key);
        this.appender = new Appender<>((entries, deadline) -> publish(entries, null, deadline), redis.timeout());
        this.markers = new Markers<>(redis, keyspace.topic(stream), callers, this::publish);
    }

    public String name() {
        return name;
    }

    public String stream() {
        return stream;
    }

    public Appender<EntryFields> appender() {
        return appender;
    }

    public Markers<EntryFields> markers() {
        return markers;
    }

    public GroupStore group(String group, GroupOptions options) {
        return new GroupStore(new GroupScripts(this, group, redis, keyspace), redis, options);
    }

    public void setRetention(TopicOptions options) {
        String rules = new Json()
                .put(
                        "maxLength",
                        options.maxLength().isPresent() ? options.maxLength().getAsLong() : null)
                .put("maxAge", options.maxAge().orElse(null))
                .put("whenDone", options.trimsWhenDone())
                .put(
                        "hardCap",
                        options.hardCap().isPresent() ? options.hardCap().getAsLong() : null)
                .toString();
        Futures.await(configure(request("configure", new Json().put("retention", rules)), redis.retryDeadline()));
        retention = rules;
    }

    public boolean exists() {
        try {
            return redis.call(Request.read("TYPE", stream)).text().equals("stream");
        } catch (HoldfastException e) {
            if (String.valueOf(e.getMessage()).contains("NOPERM")) {
                return false;
            }
            throw e;
        }
    }

    public List<String> groupNames() {
        return redis.call(request("groups", new Json())).ok().array().rest(Reply::text).stream()
                .sorted()
                .toList();
    }

    /** Returns the payloads of all entries, oldest first. */
    public Stream<byte[]> payloads() {
        return Pages.stream("", after -> {
            Reply reply = redis.call(request("read", new Json().put("after", after.isEmpty() ? null : after)));
            List<byte[]> payloads = new ArrayList<>();
            String last = null;
            for (Reply entry : reply.ok().array().rest(Reply::array)) {
                last = entry.text();
                payloads.add(EntryFields.read(entry.array()).payload());
            }
            return new Pages.Page<>(payloads, last);
        });
    }

    public void delete() {
        for (String group : groupNames()) {
            redis.call(Request.unlink(new GroupScripts(this, group, redis, keyspace).ownKeys()));
        }
        redis.call(Request.unlink(keys));
        catalog.remove(name);
        retention = null;
    }

    /** Makes the topic known, if it is new or has been flushed. */
    CompletableFuture<Void> open(RetryDeadline deadline) {
        return configure(
                request("configure", new Json().put("restore", retention)).incidental(), deadline);
    }

    /** Makes one bounded pass of trimming, and returns whether more may be left. */
    CompletableFuture<Boolean> trim(RetryDeadline deadline) {
        return redis.send(request("trim", new Json()), deadline)
                .thenApply(reply -> reply.ok().flag());
    }

    private CompletableFuture<Void> configure(Request configure, RetryDeadline deadline) {
        return redis.send(configure, deadline)
                .thenApply(Reply::ok)
                .thenCompose(stored -> catalog.register(name, stream, deadline))
                .thenRun(() -> registered = true);
    }

    private CompletableFuture<List<Enqueued>> publish(
            List<EntryFields> entries, @Nullable Json marked, RetryDeadline deadline) {
        List<byte[]> parts = new ArrayList<>(2 * entries.size());
        entries.forEach(entry -> parts.addAll(entry.parts()));
        Json args = new Json()
                .put(
                        "largest",
                        entries.stream().mapToInt(EntryFields::size).max().orElse(1))
                .put("marked", marked)
                .put(
                        "lengths",
                        entries.stream().map(entry -> entry.parts().size()).toList());
        Supplier<CompletableFuture<Reply>> send = () -> redis.sendFresh(
                () -> Request.script(Script.named("topic/publish"), keys, args, parts)
                        .adding(),
                () -> open(deadline),
                deadline);
        return callers.numbered(
                        args, () -> registered ? send.get() : open(deadline).thenCompose(opened -> send.get()))
                .thenApply(Markers::unlessOvertaken)
                .thenApply(reply -> reply.ok().array().rest(id -> new Enqueued(id.text(), Enqueued.Outcome.ADDED)));
    }

    private Request request(String script, Json args) {
        return Request.script(Script.named("topic/" + script), keys, args);
    }
}
