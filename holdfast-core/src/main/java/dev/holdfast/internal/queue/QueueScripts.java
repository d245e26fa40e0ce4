package dev.holdfast.internal.queue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.holdfast.HoldfastException;
import dev.holdfast.PlainKeys;
import dev.holdfast.QueueOptions;
import dev.holdfast.internal.redis.Callers;
import dev.holdfast.internal.redis.Catalog;
import dev.holdfast.internal.redis.Patience;
import dev.holdfast.internal.redis.Redis;
import dev.holdfast.internal.redis.Reply;
import dev.holdfast.internal.redis.Request;
import dev.holdfast.internal.redis.Script;
import dev.holdfast.internal.util.Futures;
import dev.holdfast.internal.util.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Runs the scripts of one queue. Which keys a script needs depends on the queue's stored options, so a call carries the
 * revision of the options that it was built from. If that is stale, the options are read again and the call is repeated.
 * The same step creates the queue when it is new or has been flushed.
 */
final class QueueScripts {
    private static final String FOLDER = "queue/";

    /** The options in force, and the keys that follow from them. */
    private record View(String revision, QueueOptions options, List<byte[]> keys) {}

    private final String name;
    private final String prefix;
    private final Redis redis;
    private final Catalog catalog;
    private final Callers callers;
    private final List<byte[]> ownKeys;

    /** What this process's code has set, to be put back if the queue is flushed. */
    private final Map<String, String> fromCode = new ConcurrentHashMap<>();

    private volatile @Nullable View view;

    QueueScripts(String name, String prefix, Redis redis, Catalog catalog) {
        this.name = name;
        this.prefix = prefix;
        this.redis = redis;
        this.catalog = catalog;
        this.callers = new Callers(redis.timeout());
        this.ownKeys = Script.named(FOLDER + "include/layout").keys(key -> prefix + key);
    }

    String name() {
        return name;
    }

    /** Returns the channel on which idle workers are woken. */
    String channel() {
        return prefix + "meta";
    }

    /** Returns the plain keys as of the last call that wrote. */
    Optional<PlainKeys> knownPlainKeys() {
        return Optional.ofNullable(view).flatMap(known -> known.options().from());
    }

    /** Returns a call of a script that does not depend on the options. */
    Request request(String script, Json args) {
        return Request.script(Script.named(FOLDER + script), ownKeys, args);
    }

    /** Makes a numbered call of a script that does not depend on the options, and waits for it. */
    Reply callNumbered(String script, Json args) {
        return Futures.await(callers.numbered(args, () -> redis.send(request(script, args), redis.patience())));
    }

    CompletableFuture<Reply> sendNumbered(String script, Json args, List<byte[]> raw, Patience patience) {
        return callers.numbered(args, () -> send(script, args, raw, patience));
    }

    /** Sends a script that writes and depends on the options. */
    CompletableFuture<Reply> send(String script, Json args, List<byte[]> raw, Patience patience) {
        if (view == null) {
            return refresh(patience).thenCompose(fresh -> send(script, args, raw, patience));
        }
        return redis.sendFresh(
                () -> request(script, args, raw, requireNonNull(view)), () -> refresh(patience), patience);
    }

    /** Calls a script that only reads and depends on the options. It never creates the queue. */
    Reply read(String script) {
        View current = Objects.requireNonNullElseGet(view, this::readView);
        while (true) {
            Reply reply = redis.call(request(script, new Json(), List.of(), current));
            if (!reply.is("STALE")) {
                return reply;
            }
            current = readView();
        }
    }

    QueueOptions options() {
        return readView().options();
    }

    void setFromCode(QueueOptions options) {
        Map<String, String> values = StoredOptions.write(options);
        if (!values.isEmpty()) {
            configure(new Json().put("code", toJson(values)));
            fromCode.putAll(values);
        }
    }

    void override(QueueOptions options) {
        configure(new Json().put("override", toJson(StoredOptions.write(options))));
    }

    void unset(QueueOptions.Name option) {
        configure(new Json().put("unset", List.of(StoredOptions.nameOf(option))));
    }

    void delete() {
        redis.call(Request.unlink(ownKeys));
        catalog.remove(name);
        fromCode.clear();
    }

    private Request request(String script, Json args, List<byte[]> raw, View current) {
        return Request.script(
                Script.named(FOLDER + script), current.keys(), args.put("revision", current.revision()), raw);
    }

    private View readView() {
        return parseView(redis.call(request("options", new Json())));
    }

    private void configure(Json change) {
        Futures.await(adopt(request("configure", change.put("restore", toJson(fromCode))), redis.patience()));
    }

    private CompletableFuture<View> refresh(Patience patience) {
        return adopt(
                request("configure", new Json().put("restore", toJson(fromCode)))
                        .incidental(),
                patience);
    }

    private CompletableFuture<View> adopt(Request configure, Patience patience) {
        return redis.send(configure, patience)
                .thenApply(this::parseView)
                .thenCompose(fresh -> catalog.register(name, "", patience).thenApply(registered -> {
                    view = fresh;
                    return fresh;
                }));
    }

    private View parseView(Reply reply) {
        if (reply.is("REFUSED")) {
            reply.text();
            throw refusal(reply.text(), reply.number());
        }
        String revision = reply.ok().text();
        QueueOptions options = StoredOptions.read(reply.array().pairs(Reply::text));
        List<byte[]> keys = new ArrayList<>(ownKeys);
        options.from().ifPresent(plain -> {
            plain.keys().forEach(key -> keys.add(key.getBytes(UTF_8)));
            if (plain instanceof PlainKeys.PlainList list) {
                list.processingList().ifPresent(key -> keys.add(key.getBytes(UTF_8)));
            }
        });
        return new View(revision, options, keys);
    }

    private HoldfastException refusal(String reason, long jobs) {
        String why = switch (reason) {
            case "AGING_WITH_PLAIN_KEYS" ->
                "aging cannot be combined with plain keys, since it cannot reach the items still in them.";
            case "AGING_WITH_READY_JOBS" ->
                "changing aging would misorder the " + jobs + " jobs that are ready. Let them drain first.";
            case "DIRECTION_WITH_RANKED_JOBS" ->
                "changing highestFirst would misorder the " + jobs
                        + " ready jobs that have a priority. Let them drain first.";
            case "PROCESSING_LIST_IN_USE" ->
                jobs + " active jobs have their items in the present processing list. Let them end first.";
            default -> reason;
        };
        return new HoldfastException("The options of queue '" + name + "' were not changed: " + why);
    }

    private static Json toJson(Map<String, String> values) {
        Json json = new Json();
        values.forEach(json::put);
        return json;
    }
}
