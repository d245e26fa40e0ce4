package dev.holdfast.internal.topic;

import dev.holdfast.Enqueued;
import dev.holdfast.GroupOptions;
import dev.holdfast.TopicOptions;
import dev.holdfast.internal.redis.Catalog;
import dev.holdfast.internal.redis.Keyspace;
import dev.holdfast.internal.redis.Redis;
import dev.holdfast.internal.redis.Reply;
import dev.holdfast.internal.redis.Request;
import dev.holdfast.internal.redis.RetryDeadline;
import dev.holdfast.internal.store.Appender;
import dev.holdfast.internal.store.ScriptRunner;
import dev.holdfast.internal.store.ScriptSpec;
import dev.holdfast.internal.util.Futures;
import dev.holdfast.internal.util.Json;
import dev.holdfast.internal.util.Pages;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One topic in Redis. A client has one for each name and key, which all its handles on that topic share. */
public final class TopicStore implements ScriptRunner.Owner {
    private final String name;
    private final String stream;
    private final Redis redis;
    private final Keyspace keyspace;
    private final Catalog catalog;
    private final ScriptRunner scripts;
    private final Appender<EntryFields> appender;

    /** The retention rules that this process's code has set, to be put back if the topic is flushed. */
    private volatile @Nullable String retention;

    private volatile boolean registered;

    public TopicStore(String name, String stream, Redis redis, Keyspace keyspace, Catalog catalog) {
        this.name = name;
        this.stream = stream;
        this.redis = redis;
        this.keyspace = keyspace;
        this.catalog = catalog;
        this.scripts = new ScriptRunner(redis, this);
        this.appender = new Appender<>(scripts, this::publish);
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

    public GroupStore group(String group, GroupOptions options) {
        return new GroupStore(this, group, keyspace.group(stream, group), redis, options);
    }

    public void setRetention(TopicOptions options) {
        String rules = new Json()
                .put("maxLength", options.maxLength())
                .put("maxAge", options.maxAge())
                .put("whenDone", options.trimsWhenDone())
                .put("hardCap", options.hardCap())
                .toString();
        Futures.await(configure(TopicScripts.CONFIGURE, new Json().put("retention", rules), redis.retryDeadline()));
        retention = rules;
    }

    public boolean exists() {
        return redis.call(Request.read("TYPE", stream)).text().equals("stream");
    }

    public List<String> groupNames() {
        return scripts.call(TopicScripts.GROUPS, new Json()).ok().array().rest(Reply::text).stream()
                .sorted()
                .toList();
    }

    /** Returns the payloads of all entries, oldest first. */
    public Stream<byte[]> payloads() {
        return Pages.stream("", after -> {
            Reply reply = scripts.call(TopicScripts.READ, new Json().put("after", after.isEmpty() ? null : after));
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
        groupNames().forEach(group -> group(group, GroupOptions.defaults()).delete());
        scripts.deleteKeys(key -> true, TopicScripts.FOLDER);
        catalog.remove(name);
        retention = null;
    }

    @Override
    public String key(String key) {
        return key.equals("stream") ? stream : keyspace.topic(stream) + key;
    }

    @Override
    public CompletableFuture<ScriptRunner.Revision> revision(RetryDeadline deadline) {
        return registered
                ? CompletableFuture.completedFuture(ScriptRunner.Revision.NONE)
                : refresh(deadline).thenApply(opened -> ScriptRunner.Revision.NONE);
    }

    /** Makes the topic known, if it is new or has been flushed. */
    @Override
    public CompletableFuture<Void> refresh(RetryDeadline deadline) {
        ScriptSpec script = TopicScripts.CONFIGURE.with(ScriptSpec.Trait.INCIDENTAL);
        return configure(script, new Json().put("restore", retention), deadline);
    }

    /** Makes one bounded pass of trimming, and returns whether more may be left. */
    CompletableFuture<Boolean> trim(RetryDeadline deadline) {
        return scripts.send(TopicScripts.TRIM, new Json(), deadline)
                .thenApply(reply -> reply.ok().flag());
    }

    private CompletableFuture<Void> configure(ScriptSpec script, Json args, RetryDeadline deadline) {
        return scripts.send(script, args, deadline)
                .thenApply(Reply::ok)
                .thenCompose(stored -> catalog.register(name, stream, deadline))
                .thenRun(() -> registered = true);
    }

    private CompletableFuture<List<Enqueued>> publish(List<EntryFields> entries, Json args, RetryDeadline deadline) {
        List<byte[]> parts = new ArrayList<>(2 * entries.size());
        entries.forEach(entry -> parts.addAll(entry.parts()));
        args.put("lengths", entries.stream().map(entry -> entry.parts().size()).toList());
        return scripts.send(TopicScripts.PUBLISH, args, parts, deadline)
                .thenApply(reply -> reply.ok().array().rest(id -> new Enqueued(id.text(), Enqueued.Outcome.ADDED)));
    }
}
