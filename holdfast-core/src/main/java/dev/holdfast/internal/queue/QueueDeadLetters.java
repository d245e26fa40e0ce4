package dev.holdfast.internal.queue;

import dev.holdfast.admin.DeadLetter;
import dev.holdfast.admin.DeadLetters;
import dev.holdfast.admin.Snapshot;
import dev.holdfast.internal.redis.Redis;
import dev.holdfast.internal.store.AbstractDeadLetters;
import dev.holdfast.internal.util.Pages;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The dead letters of all of a queue's partitions. */
final class QueueDeadLetters extends AbstractDeadLetters {
    private final Redis redis;
    private final Partitions queue;

    QueueDeadLetters(Redis redis, Partitions queue) {
        this.redis = redis;
        this.queue = queue;
    }

    @Override
    public long count() {
        return all().stream().mapToLong(DeadLetters::count).sum();
    }

    @Override
    public Snapshot snapshot() {
        List<Snapshot> parts = all().stream().map(DeadLetters::snapshot).toList();
        return new Snapshot(
                parts.stream().mapToLong(Snapshot::count).sum(),
                parts.stream().flatMap(part -> part.positions().stream()).toList());
    }

    @Override
    public Stream<DeadLetter> streamWithin(Snapshot snapshot) {
        List<Stream<DeadLetter>> parts = JobChanges.coveredBy(snapshot, queue).stream()
                .map(partition -> in(partition).streamWithin(partOf(snapshot, partition, snapshot.count())))
                .toList();
        return Pages.merge(parts, Comparator.comparing(DeadLetter::lastFailedAt))
                .limit(snapshot.count());
    }

    @Override
    public Stream<DeadLetter> newestFirst() {
        return Pages.merge(
                all().stream().map(DeadLetters::newestFirst).toList(),
                Comparator.comparing(DeadLetter::lastFailedAt).reversed());
    }

    @Override
    public Optional<DeadLetter> find(String id) {
        return queue.holding(id).flatMap(partition -> in(partition).find(id));
    }

    @Override
    public long changeEach(Change change, Collection<String> ids, @Nullable Snapshot snapshot) {
        long changed = 0;
        for (List<String> some :
                ids.stream().collect(Collectors.groupingBy(JobIds::partitionOf)).values()) {
            changed += queue.holding(some.get(0))
                    .map(partition -> in(partition)
                            .changeEach(
                                    change, some, snapshot == null ? null : partOf(snapshot, partition, some.size())))
                    .orElse(0L);
        }
        return changed;
    }

    @Override
    public long changeAll(Change change, Snapshot snapshot, LongConsumer progress) {
        long changed = 0;
        for (Partition partition : JobChanges.coveredBy(snapshot, queue)) {
            long before = changed;
            Snapshot part = partOf(snapshot, partition, snapshot.count() - before);
            changed += in(partition).changeAll(change, part, done -> progress.accept(before + done));
        }
        return changed;
    }

    private static Snapshot partOf(Snapshot snapshot, Partition partition, long most) {
        return new Snapshot(most, List.of(snapshot.positions().get(partition.index())));
    }

    private List<PartitionDeadLetters> all() {
        return queue.of(queue.read()).stream().map(this::in).toList();
    }

    private PartitionDeadLetters in(Partition partition) {
        return new PartitionDeadLetters(redis, partition);
    }
}
