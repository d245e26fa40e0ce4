package dev.holdfast.internal.queue;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfast.Enqueued;
import dev.holdfast.HoldfastException;
import dev.holdfast.QueueFullException;
import dev.holdfast.internal.redis.Redis;
import dev.holdfast.internal.store.Appender;
import dev.holdfast.internal.store.Bulk;
import dev.holdfast.internal.store.Markers;
import dev.holdfast.internal.util.Futures;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.CRC32;

/** Chooses the partition of each new job: by its key if it has one, and otherwise in turn. */
public final class PartitionRouter {
    private final Partitions queue;
    private final Redis redis;

    /** It starts anywhere, so that short-lived producers do not all begin with the same partition. */
    private final AtomicLong turn = new AtomicLong(ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE));

    PartitionRouter(Partitions queue, Redis redis) {
        this.queue = queue;
        this.redis = redis;
    }

    public Enqueued add(NewJob job) {
        if (!job.waitForRoom().isZero()) {
            return addAll(List.of(job)).get(0);
        }
        open();
        return unlessRefused(route(job).append(job));
    }

    /** Any partition may take a job that has no key, so such a job need not wait for the settings. */
    public CompletableFuture<Enqueued> addAsync(NewJob job, Executor callbacks) {
        try {
            // A wait for room is the caller's, or its later jobs could pass this one.
            return job.waitForRoom().isZero()
                    ? route(job).appendAsync(job, callbacks, this::unlessRefused)
                    : CompletableFuture.completedFuture(add(job));
        } catch (HoldfastException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    public List<Enqueued> addAll(List<NewJob> jobs) {
        if (!jobs.isEmpty()) {
            open();
        }
        // Routing must not fail part-way through the call.
        if (jobs.stream().anyMatch(job -> job.routingKey() != null)) {
            queue.withKeyedRouting();
        }
        return Bulk.add(jobs, this::route, this::full);
    }

    /** Makes sure that {@link #markersFor} needs no call to Redis. */
    public void fixRouting() {
        queue.withKeyedRouting();
    }

    /** A marked job goes to the same partition each time that it is offered, since its marker is there. */
    public Markers<NewJob> markersFor(NewJob job, String marker) {
        return byKey(Objects.requireNonNullElse(job.routingKey(), marker)).markers();
    }

    public List<Markers<NewJob>> allMarkers() {
        return queue.of(queue.read()).stream().map(Partition::markers).toList();
    }

    /** Waits for all that has been submitted so far. */
    public void flush(Duration timeout) {
        queue.all().forEach(partition -> Futures.await(partition.appender().flushed(), timeout));
    }

    private Enqueued unlessRefused(Enqueued result) {
        if (result.equals(Appender.NO_ROOM)) {
            throw full();
        }
        return result;
    }

    private QueueFullException full() {
        String limit = queue.known()
                .flatMap(settings ->
                        settings.options().maxLength().stream().boxed().findAny())
                .map(jobs -> " of " + jobs)
                .orElse("");
        return new QueueFullException(
                "The queue '%s' is full: it is at its maxLength%s. Try again later, set waitForRoom, or raise the limit."
                        .formatted(queue.name(), limit));
    }

    private void open() {
        if (queue.known().isEmpty()) {
            Futures.await(queue.open(redis.retryDeadline()));
        }
    }

    private Appender<NewJob> route(NewJob job) {
        String key = job.routingKey();
        return (key == null ? next() : byKey(key)).appender();
    }

    Partition byKey(String key) {
        Layout layout = queue.known()
                .map(Settings::layout)
                .filter(known -> known.keyed() > 0)
                .orElseGet(() -> queue.withKeyedRouting().layout());
        CRC32 hash = new CRC32();
        hash.update(key.getBytes(UTF_8));
        return queue.all().get(layout.spread().get((int) (hash.getValue() % layout.keyed())));
    }

    /** Passes over the partitions whose node is known to be down, unless they all are. */
    private Partition next() {
        Settings settings = queue.known().orElse(null);
        List<Partition> all = queue.all();
        if (settings == null || settings.layout().size() == 1) {
            return all.get(0);
        }
        List<Integer> spread = settings.layout().spread();
        int count = Math.min(settings.options().partitions(), spread.size());
        for (int tries = 1; ; tries++) {
            Partition partition = all.get(spread.get((int) (turn.getAndIncrement() % count)));
            if (tries >= count || partition.isReachable()) {
                return partition;
            }
        }
    }
}
