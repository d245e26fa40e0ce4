package dev.holdfast.internal.queue;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfast.Enqueued;
import dev.holdfast.internal.codec.Payloads;
import dev.holdfast.internal.redis.Callers;
import dev.holdfast.internal.redis.Redis;
import dev.holdfast.internal.redis.Reply;
import dev.holdfast.internal.redis.Request;
import dev.holdfast.internal.redis.RetryDeadline;
import dev.holdfast.internal.script.Script;
import dev.holdfast.internal.store.Appender;
import dev.holdfast.internal.store.Markers;
import dev.holdfast.internal.util.Futures;
import dev.holdfast.internal.util.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One partition of a queue: a set of keys in one slot, which is a whole queue as far as the scripts know. Which keys a
 * script needs depends on the queue's options, so such a call carries the revision that it was built from. If that is
 * stale, the options are brought up to date and the call is repeated.
 */
final class Partition {
    private static final String FOLDER = "queue/";

    /** What a call needs, worked out once for each revision. */
    private record Prepared(
            Settings settings,
            Optional<Intake> intake,
            List<byte[]> keys,
            @Nullable Json plain) {}

    private final int index;
    private final String prefix;
    private final Redis redis;
    private final Partitions queue;
    private final Callers callers;
    private final List<byte[]> ownKeys;
    private final byte[] history;
    private final Appender<NewJob> appender;
    private final Markers<NewJob> markers;
    private final PartitionSchedules schedules;
    private final PartitionFeed feed;
    private volatile @Nullable Prepared prepared;

    Partition(int index, String prefix, Redis redis, Partitions queue) {
        this.index = index;
        this.prefix = prefix;
        this.redis = redis;
        this.queue = queue;
        this.callers = new Callers(redis.timeout());
        this.ownKeys = Script.named(FOLDER + "include/layout").keys(key -> prefix + key);
        this.history = (prefix + "history").getBytes(UTF_8);
        this.appender = new Appender<>((jobs, deadline) -> enqueue(jobs, null, deadline), redis.timeout());
        this.markers = new Markers<>(redis, prefix, callers, this::enqueue);
        this.schedules = new PartitionSchedules(redis, this, callers);
        this.feed = new PartitionFeed(redis, this);
    }

    int index() {
        return index;
    }

    String prefix() {
        return prefix;
    }

    String queueName() {
        return queue.name();
    }

    Payloads payloads() {
        return queue.payloads();
    }

    Appender<NewJob> appender() {
        return appender;
    }

    Markers<NewJob> markers() {
        return markers;
    }

    PartitionSchedules schedules() {
        return schedules;
    }

    PartitionFeed feed() {
        return feed;
    }

    /** Returns the channel on which idle workers are woken. */
    String channel() {
        return prefix + "meta";
    }

    boolean isReachable() {
        return redis.isReachable(ownKeys.get(0));
    }

    CompletableFuture<Void> findOutIfReachable() {
        return redis.findOutIfReachable(ownKeys.get(0));
    }

    /** Returns the plain keys that this partition serves, as far as is known. */
    Optional<Intake> intake() {
        return queue.known().flatMap(settings -> prepare(settings).intake());
    }

    /** Returns a call of a script that does not depend on the options. */
    Request request(String script, Json args) {
        return Request.script(Script.named(FOLDER + script), ownKeys, args.put("partition", JobIds.suffix(index)));
    }

    /** Returns a call of a script that only reads, and needs the plain keys. */
    Request request(String script, Json args, Settings settings) {
        return request(script, args, List.of(), prepare(settings));
    }

    /** Makes a numbered call of a script that does not depend on the options, and waits for it. */
    Reply callNumbered(String script, Json args) {
        return Futures.await(callers.numbered(args, () -> redis.send(request(script, args), redis.retryDeadline())));
    }

    /** As {@link #callNumbered}, for a change that a failover must not undo. The script must {@code answerAgain}. */
    Reply callConfirmed(String script, Json args) {
        return Futures.await(callers.numbered(
                args, () -> redis.send(request(script, args).confirmed(), redis.retryDeadline())));
    }

    CompletableFuture<Reply> sendNumbered(String script, Json args, List<byte[]> raw, RetryDeadline deadline) {
        return callers.numbered(args, () -> send(current -> request(script, args, raw, current), deadline));
    }

    /** Sends a script that writes and depends on the options. */
    CompletableFuture<Reply> send(String script, Json args, RetryDeadline deadline) {
        return send(current -> request(script, args, List.of(), current), deadline);
    }

    /** As {@link #send(String, Json, RetryDeadline)}, for a script that has keys of its own in place of the plain ones. */
    CompletableFuture<Reply> sendCurrent(Json args, Supplier<Request> request, RetryDeadline deadline) {
        return send(
                current -> {
                    stamp(args, current);
                    return request.get();
                },
                deadline);
    }

    void delete() {
        redis.call(Request.unlink(schedules.keys()));
        // Last, since until then a rescue pass could make it again.
        redis.call(Request.unlink(List.of(history)));
    }

    private CompletableFuture<Reply> send(Function<Prepared, Request> request, RetryDeadline deadline) {
        return queue.open(deadline)
                .thenCompose(opened -> redis.sendFresh(
                        () -> request.apply(prepare(queue.known().orElse(opened))),
                        () -> queue.refresh(this, deadline),
                        deadline));
    }

    private Request request(String script, Json args, List<byte[]> raw, Prepared current) {
        stamp(args, current).replace("plain", current.plain());
        Script named = Script.named(FOLDER + script);
        return Request.script(named, named.withHistory(current.keys(), history), args, raw);
    }

    private Json stamp(Json args, Prepared current) {
        return args.put("revision", Long.toString(current.settings().revision()))
                .put("partition", JobIds.suffix(index));
    }

    private Prepared prepare(Settings settings) {
        Prepared last = prepared;
        if (last != null && last.settings().revision() == settings.revision()) {
            return last;
        }
        Optional<Intake> intake = Intake.of(index, settings, queue.homeSlot(), redis.slots());
        List<byte[]> keys = new ArrayList<>(ownKeys);
        intake.ifPresent(plain -> keys.addAll(plain.scriptKeys()));
        Prepared fresh = new Prepared(
                settings, intake, keys, intake.map(Intake::forScript).orElse(null));
        prepared = fresh;
        return fresh;
    }

    private CompletableFuture<List<Enqueued>> enqueue(
            List<NewJob> jobs, @Nullable Json marked, RetryDeadline deadline) {
        List<byte[]> records = new ArrayList<>(jobs.size());
        int largest = 0;
        boolean plain = true;
        for (NewJob job : jobs) {
            records.add(job.record());
            largest = Math.max(largest, job.size());
            plain &= job.options().isEmpty();
        }
        Json args = new Json()
                .put("largest", largest)
                .put(
                        "options",
                        plain ? null : jobs.stream().map(NewJob::options).toList())
                .put("marked", marked);
        return callers.numbered(
                        args,
                        () -> send(
                                current -> request("enqueue", args, records, current)
                                        .adding(),
                                deadline))
                .thenApply(Markers::unlessOvertaken)
                .thenApply(reply -> results(reply.ok(), jobs.size()));
    }

    private List<Enqueued> results(Reply reply, int jobs) {
        long first = reply.number();
        List<Enqueued> results = new ArrayList<>(jobs);
        for (int i = 0; i < jobs; i++) {
            results.add(new Enqueued(JobIds.of(first + i, index), Enqueued.Outcome.ADDED));
        }
        Reply notAdded = reply.array();
        while (notAdded.hasNext()) {
            int position = (int) notAdded.number();
            String outcome = notAdded.text();
            String holder = notAdded.text();
            results.set(
                    position,
                    outcome.equals("FULL")
                            ? Appender.NO_ROOM
                            : new Enqueued(holder, Enqueued.Outcome.valueOf(outcome)));
        }
        return results;
    }
}
