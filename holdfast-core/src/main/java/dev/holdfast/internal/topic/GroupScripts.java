package dev.holdfast.internal.topic;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfast.internal.redis.Callers;
import dev.holdfast.internal.redis.Keyspace;
import dev.holdfast.internal.redis.Redis;
import dev.holdfast.internal.redis.Reply;
import dev.holdfast.internal.redis.Request;
import dev.holdfast.internal.redis.RetryDeadline;
import dev.holdfast.internal.script.Script;
import dev.holdfast.internal.util.Futures;
import dev.holdfast.internal.util.Json;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the scripts of one consumer group, and makes the group again if a script finds it missing. */
final class GroupScripts {
    private static final Logger LOG = LoggerFactory.getLogger(GroupScripts.class);
    private static final String FOLDER = "group/";

    private final TopicStore topic;
    private final String group;
    private final Redis redis;
    private final String prefix;
    private final List<byte[]> keys;
    private final byte[] history;
    private final Callers callers;

    GroupScripts(TopicStore topic, String group, Redis redis, Keyspace keyspace) {
        this.topic = topic;
        this.group = group;
        this.redis = redis;
        this.prefix = keyspace.group(topic.stream(), group);
        this.keys = Script.named(FOLDER + "include/layout").keys(key -> switch (key) {
            case "stream" -> topic.stream();
            case "topic" -> keyspace.topic(topic.stream()) + "meta";
            case "topicCallers" -> keyspace.topic(topic.stream()) + "callerExpiry";
            default -> prefix + key;
        });
        this.history = (prefix + "history").getBytes(UTF_8);
        this.callers = new Callers(redis.timeout());
    }

    TopicStore topic() {
        return topic;
    }

    String group() {
        return group;
    }

    /** Returns the channel on which idle workers are woken for retries and recovered entries. */
    String channel() {
        return prefix + "meta";
    }

    /** Returns the keys that belong to this group alone. */
    List<byte[]> ownKeys() {
        return Stream.concat(keys.stream(), Stream.of(history))
                .filter(key -> new String(key, UTF_8).startsWith(prefix))
                .toList();
    }

    Request request(String script, Json args) {
        Script named = Script.named(FOLDER + script);
        return Request.script(named, named.withHistory(keys, history), args.put("group", group));
    }

    /** Calls a script that only reads, and returns its reply after the outcome. */
    Reply read(String script, Json args) {
        return redis.call(request(script, args)).ok();
    }

    /** Makes a user's numbered call, and returns its reply after the outcome. */
    Reply callNumbered(String script, Json args) {
        return Futures.await(sendNumbered(script, args, redis.retryDeadline())).ok();
    }

    CompletableFuture<Reply> sendNumbered(String script, Json args, RetryDeadline deadline) {
        return callers.numbered(args, () -> send(script, args, deadline));
    }

    CompletableFuture<Reply> send(String script, Json args, RetryDeadline deadline) {
        return redis.sendFresh(
                () -> request(script, args),
                () -> create(new Json(), deadline).thenAccept(made -> {
                    if (made) {
                        LOG.warn("Group '{}' of '{}' was missing, and has been made again.", group, topic.stream());
                    }
                }),
                deadline);
    }

    void create(String startAt) {
        Futures.await(create(new Json().put("startAt", startAt), redis.retryDeadline()));
    }

    /** Returns whether the group had to be made. */
    private CompletableFuture<Boolean> create(Json args, RetryDeadline deadline) {
        return topic.open(deadline)
                .thenCompose(opened -> redis.send(request("create", args).incidental(), deadline))
                .thenApply(reply -> reply.ok().flag());
    }
}
