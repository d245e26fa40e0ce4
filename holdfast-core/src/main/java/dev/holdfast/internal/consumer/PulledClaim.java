package dev.holdfast.internal.consumer;

import static java.util.Objects.requireNonNull;

import dev.holdfast.Claim;
import dev.holdfast.Codec;
import dev.holdfast.HoldfastException;
import dev.holdfast.Job;
import dev.holdfast.internal.util.Futures;
import dev.holdfast.internal.util.Limits;
import dev.holdfast.internal.util.MonotonicClock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;

/** One job in the hands of a caller who runs their own loop. */
final class PulledClaim<T> implements Claim<T> {
    private final Puller puller;
    private final ExtensibleFeed feed;
    private final Feed.Holder holder;
    private final ClaimedJob<T> job;

    /** Held, until the lease ends, only if this job is a suspect. */
    private final SuspectPermit permit;

    /** Extending moves the job to another claim, so a heartbeat on one thread must not cross a settle on another. */
    private final Lock lock = new ReentrantLock();

    private boolean owned = true;

    PulledClaim(Puller puller, ExtensibleFeed feed, Feed.Holder holder, ClaimedJob<T> job, SuspectPermit permit) {
        this.permit = permit;
        this.puller = puller;
        this.feed = feed;
        this.holder = holder;
        this.job = job;
    }

    /** Returns whether the job can be handed to the caller. If not, it has been failed as a worker would fail it. */
    boolean start(Codec<T> codec) {
        try {
            job.decode(codec);
            puller.listeners().started(job);
            return true;
        } catch (Throwable e) {
            try {
                fail(e);
            } catch (HoldfastException ignored) {
                // Its lease brings the job back, and the jobs that were claimed with it must still reach the caller.
            }
            return false;
        }
    }

    @Override
    public Job<T> job() {
        return job;
    }

    @Override
    public boolean complete() {
        return settle(job.verdict(null));
    }

    @Override
    public boolean fail(Throwable cause) {
        return settle(job.verdict(requireNonNull(cause, "cause")));
    }

    @Override
    public boolean release() {
        return settle(Verdict.RELEASE);
    }

    @Override
    public boolean extend(Duration lease) {
        Limits.lease(lease);
        boolean extended = whileOwned(() -> feed.extend(job.delivery(), lease));
        puller.expectRescue(feed, lease);
        permit.extendTo(MonotonicClock.after(lease));
        return extended;
    }

    private boolean settle(Verdict verdict) {
        return whileOwned(() -> {
            List<Feed.Settlement> settlement = List.of(new Feed.Settlement(job.delivery(), verdict));
            Feed.Batch batch =
                    Futures.await(feed.exchange(holder, settlement, Feed.Demand.NOTHING, puller.retryDeadline()));
            if (!batch.refused().isEmpty()) {
                return false;
            }
            owned = false;
            permit.release();
            puller.listeners().settled(job, verdict);
            return true;
        });
    }

    private boolean whileOwned(BooleanSupplier step) {
        lock.lock();
        try {
            if (!owned) {
                return false;
            }
            if (step.getAsBoolean()) {
                return true;
            }
            owned = false;
            job.abandon();
            puller.listeners().leaseLost(job);
            return false;
        } finally {
            lock.unlock();
        }
    }
}
