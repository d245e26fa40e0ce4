package dev.holdfast.internal.queue;

import dev.holdfast.admin.DeadLetter;
import dev.holdfast.admin.DeadLetters;
import dev.holdfast.admin.SweepOptions;
import dev.holdfast.internal.feed.AbstractDeadLetters;
import dev.holdfast.internal.redis.Redis;
import dev.holdfast.internal.util.Pages;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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
    public Stream<DeadLetter> stream() {
        return Pages.merge(
                all().stream().map(DeadLetters::stream).toList(), Comparator.comparing(DeadLetter::lastFailedAt));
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
    public long retry(Collection<String> ids) {
        return changeEach(ids, DeadLetters::retry);
    }

    @Override
    protected long retryUnread(LongConsumer progress) {
        return changeAll(progress, DeadLetters::retryAll);
    }

    @Override
    public long purge(Collection<String> ids) {
        return changeEach(ids, DeadLetters::purge);
    }

    @Override
    protected long purgeUnread(LongConsumer progress) {
        return changeAll(progress, DeadLetters::purgeAll);
    }

    private long changeEach(Collection<String> ids, BiFunction<DeadLetters, Collection<String>, Long> change) {
        long changed = 0;
        for (List<String> some :
                ids.stream().collect(Collectors.groupingBy(JobIds::partitionOf)).values()) {
            changed += queue.holding(some.get(0))
                    .map(partition -> change.apply(in(partition), some))
                    .orElse(0L);
        }
        return changed;
    }

    private long changeAll(LongConsumer progress, BiFunction<DeadLetters, SweepOptions, Long> change) {
        long changed = 0;
        for (DeadLetters part : all()) {
            long before = changed;
            changed += change.apply(part, SweepOptions.defaults().progress(done -> progress.accept(before + done)));
        }
        return changed;
    }

    private List<DeadLetters> all() {
        return queue.of(queue.read()).stream().map(this::in).toList();
    }

    private DeadLetters in(Partition partition) {
        return new PartitionDeadLetters(redis, partition);
    }
}
