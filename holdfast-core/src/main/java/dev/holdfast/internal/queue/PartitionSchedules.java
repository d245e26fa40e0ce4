package dev.holdfast.internal.queue;

import dev.holdfast.internal.queue.schedule.Host;
import dev.holdfast.internal.redis.Callers;
import dev.holdfast.internal.redis.Redis;
import dev.holdfast.internal.redis.Reply;
import dev.holdfast.internal.redis.Request;
import dev.holdfast.internal.redis.RetryDeadline;
import dev.holdfast.internal.script.Script;
import dev.holdfast.internal.util.Json;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A partition as its schedules see it. */
final class PartitionSchedules implements Host {
    private static final String FOLDER = "schedule/";

    private final Redis redis;
    private final Partition partition;
    private final Callers callers;

    PartitionSchedules(Redis redis, Partition partition, Callers callers) {
        this.redis = redis;
        this.partition = partition;
        this.callers = callers;
    }

    @Override
    public int index() {
        return partition.index();
    }

    @Override
    public String queueName() {
        return partition.queueName();
    }

    @Override
    public CompletableFuture<Reply> send(String script, Json args, RetryDeadline deadline) {
        return redis.send(request(script, args, List.of()), deadline);
    }

    @Override
    public CompletableFuture<Reply> sendNumbered(String script, Json args, RetryDeadline deadline) {
        return callers.numbered(
                args, () -> redis.send(request(script, args, List.of()).confirmed(), deadline));
    }

    @Override
    public CompletableFuture<Reply> put(Json args, List<byte[]> raw, RetryDeadline deadline) {
        return callers.numbered(
                args,
                () -> partition.sendCurrent(
                        args, () -> request("put", args, raw).adding(), deadline));
    }

    @Override
    public CompletableFuture<Reply> fire(Json args, RetryDeadline deadline) {
        args.put("salt", JobRecord.newSalt());
        return partition.sendCurrent(args, () -> request("fire", args, List.of()), deadline);
    }

    Request audit() {
        return request("audit", new Json(), List.of());
    }

    /** Returns all the keys of the partition, with those that only schedules use. */
    List<byte[]> keys() {
        return Script.named(FOLDER + "include/layout").keys(key -> partition.prefix() + key);
    }

    private Request request(String script, Json args, List<byte[]> raw) {
        return Request.script(Script.named(FOLDER + script), keys(), args, raw);
    }
}
