package dev.holdfast.internal.pull;

import dev.holdfast.Claim;
import dev.holdfast.ClaimOptions;
import dev.holdfast.Codec;
import dev.holdfast.HoldfastException;
import dev.holdfast.internal.feed.Delivery;
import dev.holdfast.internal.feed.ExtensibleFeed;
import dev.holdfast.internal.feed.Feed;
import dev.holdfast.internal.feed.Verdict;
import dev.holdfast.internal.job.ClaimedJob;
import dev.holdfast.internal.job.HolderNames;
import dev.holdfast.internal.job.Listeners;
import dev.holdfast.internal.job.Polling;
import dev.holdfast.internal.redis.Patience;
import dev.holdfast.internal.util.Futures;
import dev.holdfast.internal.util.Limits;
import dev.holdfast.internal.util.Ticks;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Claims from one feed for callers who run their own loop. They have no background threads, so they rescue here. */
public final class Puller implements AutoCloseable {
    private final ExtensibleFeed feed;
    private final Supplier<Patience> patience;
    private final Listeners listeners;
    private final String holderName = HolderNames.next();
    private final Doorbell doorbell;
    private volatile long nextRescue;

    public Puller(ExtensibleFeed feed, Supplier<Patience> patience, Listeners listeners) {
        this.feed = feed;
        this.patience = patience;
        this.listeners = listeners;
        this.doorbell = new Doorbell(feed);
    }

    public <T> List<Claim<T>> claim(int count, Duration wait, ClaimOptions options, Codec<T> codec) {
        Limits.positive("count", count);
        long deadline = Ticks.after(wait.isNegative() ? Duration.ZERO : wait);
        Feed.Holder holder = new Feed.Holder(holderName, options.lease(), false);
        Polling polling = new Polling();
        List<Claim<T>> claims = new ArrayList<>();
        while (true) {
            long rings = doorbell.rings();
            Feed.Batch batch;
            try {
                batch = take(holder, count - claims.size(), claims.isEmpty());
            } catch (HoldfastException e) {
                if (claims.isEmpty()) {
                    throw e;
                }
                // These jobs are the caller's by now. Its next call will meet the failure.
                return claims;
            }
            for (Delivery delivery : batch.deliveries()) {
                PulledClaim<T> claim = new PulledClaim<>(this, holder, new ClaimedJob<>(delivery, options.retry()));
                if (claim.start(codec)) {
                    claims.add(claim);
                }
            }
            if (!claims.isEmpty() && (claims.size() == count || batch.alone() || !batch.mayHaveMore())) {
                return claims;
            }
            if (!batch.mayHaveMore() && !awaitJobs(rings, deadline, batch, polling)) {
                return claims;
            }
        }
    }

    private Feed.Batch take(Feed.Holder holder, int count, boolean first) {
        if (first && Ticks.now() >= nextRescue) {
            Feed.Rescue rescue = Futures.await(feed.rescue(patience.get()));
            nextRescue = Ticks.after(Polling.after(rescue));
            listeners.rescued(feed.name(), rescue.rescued());
        }
        int jobs = Math.min(count, Limits.CALL_JOBS);
        Feed.Batch batch =
                Futures.await(feed.exchange(holder, List.of(), new Feed.Demand(jobs, jobs, first), patience.get()));
        expectRescue(holder.lease());
        return batch;
    }

    /** Returns false if the caller's wait is over. */
    private boolean awaitJobs(long rings, long deadline, Feed.Batch batch, Polling polling) {
        if (Ticks.now() >= deadline) {
            return false;
        }
        long nextLook = Ticks.after(polling.after(batch, doorbell.arm()));
        return doorbell.await(rings, Math.min(deadline, Math.min(nextLook, nextRescue)));
    }

    /** A lease of this process's own may end before the next pass that was planned. */
    private void expectRescue(Duration lease) {
        nextRescue = Math.min(nextRescue, Ticks.after(lease));
    }

    /** Returns whether Redis accepted the verdict. */
    boolean settle(Feed.Holder holder, ClaimedJob<?> job, Verdict verdict) {
        List<Feed.Settlement> settlement = List.of(new Feed.Settlement(job.delivery(), verdict));
        Feed.Batch batch = Futures.await(feed.exchange(holder, settlement, Feed.Demand.NOTHING, patience.get()));
        return batch.refused().isEmpty();
    }

    boolean extend(ClaimedJob<?> job, Duration lease) {
        boolean owned = feed.extend(job.delivery(), lease);
        expectRescue(lease);
        return owned;
    }

    Listeners listeners() {
        return listeners;
    }

    @Override
    public void close() {
        doorbell.close();
    }
}
