package dev.holdfast.internal.consumer;

import dev.holdfast.Claim;
import dev.holdfast.ClaimOptions;
import dev.holdfast.Codec;
import dev.holdfast.HoldfastException;
import dev.holdfast.SourceId;
import dev.holdfast.internal.redis.RetryDeadline;
import dev.holdfast.internal.util.Durations;
import dev.holdfast.internal.util.Futures;
import dev.holdfast.internal.util.Limits;
import dev.holdfast.internal.util.MonotonicClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Claims from one queue for callers who run their own loop. They have no background threads, so they rescue here. */
public final class Puller implements AutoCloseable {
    /** How long one look goes on through jobs that cannot be decoded. */
    private static final Duration TIME_FOR_UNDECODABLE = Duration.ofSeconds(1);

    private final SourceId queue;
    private final Supplier<List<ExtensibleFeed>> feeds;
    private final Supplier<RetryDeadline> retryDeadline;
    private final Listeners listeners;
    private final String holderName = HolderNames.next();
    private final Wakeup wakeup = new Wakeup();
    private final Map<Feed, Long> nextRescue = new ConcurrentHashMap<>();
    private final Set<Feed> withSuspects = ConcurrentHashMap.newKeySet();
    private final AtomicInteger turn = new AtomicInteger();
    private volatile Object lastPermitHolder = new Object();

    public Puller(
            SourceId queue,
            Supplier<List<ExtensibleFeed>> feeds,
            Supplier<RetryDeadline> retryDeadline,
            Listeners listeners) {
        this.queue = queue;
        this.feeds = feeds;
        this.retryDeadline = retryDeadline;
        this.listeners = listeners;
    }

    public <T> List<Claim<T>> claim(int count, Duration wait, ClaimOptions options, Codec<T> codec) {
        Limits.positive("count", count);
        long deadline = MonotonicClock.after(wait.isNegative() ? Duration.ZERO : wait);
        Polling polling = new Polling();
        while (true) {
            long seen = wakeup.count();
            Round<T> round = new Round<>(count, options, codec);
            round.visitAll();
            if (!round.claims.isEmpty()) {
                return round.claims;
            }
            // A queue that could not be seen whole must not look empty.
            boolean over = MonotonicClock.now() >= deadline;
            if (over && !round.unreachable.isEmpty()) {
                round.unreachable.forEach(round::visit);
            }
            if (over || !wakeup.await(seen, Math.min(deadline, round.nextPoll(polling)))) {
                return round.claims;
            }
        }
    }

    /** One look at every feed, until enough jobs have been found. */
    private final class Round<T> {
        final List<Claim<T>> claims = new ArrayList<>();
        final List<ExtensibleFeed> unreachable = new ArrayList<>();
        private final Set<Feed> visited = new HashSet<>();
        private final ClaimOptions options;
        private final Codec<T> codec;
        private final Feed.Holder holder;
        private final long giveUpAt = MonotonicClock.after(TIME_FOR_UNDECODABLE);
        private int count;
        private Optional<Duration> nextJobIn = Optional.empty();

        Round(int count, ClaimOptions options, Codec<T> codec) {
            this.count = count;
            this.options = options;
            this.codec = codec;
            this.holder = new Feed.Holder(holderName, options.lease(), false);
        }

        void visitAll() {
            List<ExtensibleFeed> known = feeds.get();
            int first = turn.getAndIncrement();
            for (int i = 0; i < known.size(); i++) {
                ExtensibleFeed feed = known.get(Math.floorMod(first + i, known.size()));
                if (visited.add(feed)) {
                    if (known.size() == 1 || feed.isReachable()) {
                        visit(feed);
                    } else {
                        unreachable.add(feed);
                    }
                }
            }
            if (unreachable.size() == known.size()) {
                unreachable.forEach(this::visit);
            }
            // A call may have brought news of more partitions.
            if (!visited.containsAll(feeds.get())) {
                visitAll();
            }
        }

        void visit(ExtensibleFeed feed) {
            try {
                boolean more = true;
                while (more && claims.size() < count) {
                    more = take(feed);
                }
            } catch (HoldfastException e) {
                if (claims.isEmpty()) {
                    throw e;
                }
                // The jobs in hand are the caller's by now. Its next call will meet the failure.
                count = claims.size();
            }
        }

        /** Returns whether the feed may have more. */
        private boolean take(ExtensibleFeed feed) {
            if (claims.isEmpty() && MonotonicClock.now() >= nextRescue.getOrDefault(feed, 0L)) {
                Feed.Rescue rescue = Futures.await(feed.rescue(retryDeadline.get()));
                nextRescue.put(feed, MonotonicClock.after(Polling.after(rescue)));
                listeners.rescued(queue, rescue.rescued());
            }
            int before = claims.size();
            Feed.Batch batch = claimFrom(feed);
            boolean suspectsAreNews = batch.suspectsWaiting() && withSuspects.add(feed);
            if (!batch.suspectsWaiting()) {
                withSuspects.remove(feed);
            }
            // Jobs that could not be decoded cost time, in which the leases of those in hand run on.
            boolean rejected = claims.size() - before < batch.deliveries().size();
            if (rejected && (!claims.isEmpty() || MonotonicClock.now() >= giveUpAt)) {
                count = claims.size();
            }
            if (!batch.mayHaveMore()) {
                nextJobIn = Durations.sooner(nextJobIn, batch.nextJobIn());
            }
            return batch.mayHaveMore() || (suspectsAreNews && claims.isEmpty());
        }

        /** Makes one call, and keeps the suspect permit only if the caller gets a suspect to run. */
        private Feed.Batch claimFrom(ExtensibleFeed feed) {
            int jobs = Math.min(count - claims.size(), Limits.CALL_JOBS);
            Object permitHolder = new Object();
            boolean idle = claims.isEmpty()
                    && withSuspects.contains(feed)
                    && SuspectPermit.OF_THIS_JVM.tryHold(
                            permitHolder, MonotonicClock.now(), MonotonicClock.after(holder.lease()));
            boolean keepPermit = false;
            try {
                Feed.Batch batch = Futures.await(
                        feed.exchange(holder, List.of(), new Feed.Demand(jobs, jobs, idle), retryDeadline.get()));
                if (batch.deliveries().isEmpty()) {
                    listeners.foundNothing(queue);
                }
                for (Delivery delivery : batch.deliveries()) {
                    ExtensibleFeed owner = feed.ownerOf(delivery);
                    expectRescue(owner, holder.lease());
                    ClaimedJob<T> job = new ClaimedJob<>(queue, delivery, options.retry());
                    PulledClaim<T> claim = new PulledClaim<>(Puller.this, owner, holder, job, permitHolder);
                    if (claim.start(codec)) {
                        claims.add(claim);
                    }
                }
                keepPermit = batch.alone() && !claims.isEmpty();
                if (keepPermit) {
                    lastPermitHolder = permitHolder;
                    count = 1;
                }
                return batch;
            } finally {
                if (!keepPermit) {
                    SuspectPermit.OF_THIS_JVM.release(permitHolder);
                }
            }
        }

        long nextPoll(Polling polling) {
            List<ExtensibleFeed> all = feeds.get();
            long poll = MonotonicClock.after(polling.after(nextJobIn, wakeup.arm(all)));
            return all.stream()
                    .filter(feed -> !unreachable.contains(feed))
                    .mapToLong(feed -> nextRescue.getOrDefault(feed, 0L))
                    .reduce(poll, Math::min);
        }
    }

    /** A lease of this process's own may end before the next pass that was planned. */
    void expectRescue(Feed feed, Duration lease) {
        nextRescue.merge(feed, MonotonicClock.after(lease), Math::min);
    }

    RetryDeadline retryDeadline() {
        return retryDeadline.get();
    }

    Listeners listeners() {
        return listeners;
    }

    @Override
    public void close() {
        wakeup.close();
        SuspectPermit.OF_THIS_JVM.release(lastPermitHolder);
    }
}
