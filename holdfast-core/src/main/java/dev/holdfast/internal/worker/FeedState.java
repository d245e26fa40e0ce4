package dev.holdfast.internal.worker;

import dev.holdfast.HoldfastException;
import dev.holdfast.internal.consumer.Causes;
import dev.holdfast.internal.consumer.ClaimedJob;
import dev.holdfast.internal.consumer.Feed;
import dev.holdfast.internal.consumer.Verdict;
import dev.holdfast.internal.util.Backoff;
import dev.holdfast.internal.util.Limits;
import dev.holdfast.internal.util.MonotonicClock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A worker's dealings with one feed. All but {@link #held} and {@link #trouble} belongs to the fetcher's thread. */
final class FeedState {
    private static final Logger LOG = LoggerFactory.getLogger(FeedState.class);

    /** With two calls in flight, Redis works on one batch while the handlers work on the other. */
    private static final int CALLS = 2;

    /** A call that takes longer is stalled, and gives its slots up, so that a node that is down holds up no other. */
    private static final Duration STALL = Duration.ofMillis(500);

    private static final Duration BETWEEN_SUSPECT_CHECKS = Duration.ofMillis(500);

    /** A job whose run has ended, and which is not yet settled. */
    record Result(ClaimedJob<?> job, Verdict verdict) {}

    /** Why no call has been answered since a reading of {@link MonotonicClock}. */
    record Trouble(long since, String why) {}

    /** One exchange in flight. */
    static final class Call {
        final Feed.Demand demand;
        final List<Result> results;
        private final int slots;
        private final int slotsForRecovered;
        private final long stallsAt = MonotonicClock.after(STALL);
        private boolean stalled;

        private Call(int slots, int slotsForRecovered, int batchSize, boolean idle, List<Result> results) {
            this.slots = slots;
            this.slotsForRecovered = slotsForRecovered;
            this.demand = new Feed.Demand(slots * batchSize, slotsForRecovered * batchSize, idle);
            this.results = results;
        }

        boolean hasStalled() {
            return stalled;
        }
    }

    /** The jobs whose leases are renewed: from the claim until Redis has accepted their verdict. */
    private final Map<ClaimedJob<?>, Run<?>> held = new ConcurrentHashMap<>();

    private final Feed feed;
    private final SourceState share;
    private final Slots allowance;
    private final Slots workerAllowance;
    private final PollTimer appetite;
    private final Deque<Result> results = new ArrayDeque<>();
    private final List<Call> calls = new ArrayList<>(CALLS);
    private final Backoff backoff = new Backoff(Duration.ofMillis(100), Duration.ofSeconds(2));
    private long restUntil;
    private long nextSuspectCheck;
    private boolean failing;
    private boolean suspectsWaiting;
    private volatile @Nullable Trouble trouble;

    FeedState(Feed feed, SourceState share, Slots workerAllowance, Loop fetcher) {
        this.feed = feed;
        this.share = share;
        this.allowance = share.allowance();
        this.workerAllowance = workerAllowance;
        this.appetite = new PollTimer(feed, fetcher);
    }

    Feed feed() {
        return feed;
    }

    SourceHandler<?> binding() {
        return share.binding();
    }

    SourceState share() {
        return share;
    }

    Map<ClaimedJob<?>, Run<?>> held() {
        return held;
    }

    @Nullable
    Trouble trouble() {
        return trouble;
    }

    PollTimer appetite() {
        return appetite;
    }

    boolean canCall(long now) {
        return calls.size() < CALLS && isAnswering(now);
    }

    private boolean isAnswering(long now) {
        return now >= restUntil && !isStalled();
    }

    private boolean isStalled() {
        return !calls.isEmpty() && calls.get(0).stalled;
    }

    boolean hasResults() {
        return !results.isEmpty();
    }

    boolean hasSuspectsWaiting() {
        return suspectsWaiting && !failing && !isStalled();
    }

    /** Returns whether it is time to ask again whether suspects are still waiting. */
    boolean isSuspectCheckDue(long now) {
        return hasSuspectsWaiting() && calls.isEmpty() && now >= nextSuspectCheck;
    }

    int freeSlots() {
        return Math.min(allowance.free(), workerAllowance.free());
    }

    /** Returns whether it is worth asking for jobs. A call that must be made anyway might as well ask. */
    boolean isHungry(long now) {
        return canCall(now)
                && freeSlots() > 0
                && !share.isYielding()
                && share.rota().allows(this)
                && (hasResults() || now >= appetite.nextLook());
    }

    /** Returns whether the feed may have more jobs at once, and is answering. */
    boolean canWorkOffBacklog(long now) {
        return !appetite.isDry() && isAnswering(now);
    }

    /** Returns whether the feed is not known to be empty, and is answering. */
    boolean mayHaveJobs(long now) {
        return !appetite.isKnownEmpty(now) && isAnswering(now);
    }

    /** Returns when something will change that no event announces. */
    long nextChange(long now) {
        long next =
                restUntil > now ? restUntil : appetite.nextLook() > now ? appetite.nextLook() : MonotonicClock.NEVER;
        for (Call call : calls) {
            next = call.stalled ? next : Math.min(next, call.stallsAt);
        }
        return Math.min(next, share.rota().nextChange(now));
    }

    void noteStalls(long now) {
        for (Call call : calls) {
            if (!call.stalled && now >= call.stallsAt) {
                call.stalled = true;
                noteTrouble("Redis does not answer.");
                use(-call.slots, -call.slotsForRecovered);
            }
        }
    }

    /** Notes a call that asks to fill at most {@code offered} slots, and gives it the results to carry. */
    Call beginCall(int offered, boolean idle) {
        int batchSize = binding().batchSize();
        int slots = Math.max(Math.min(Math.min(offered, freeSlots()), Limits.CALL_JOBS / batchSize), 0);
        Call call = new Call(slots, Math.min(slots, allowance.freeForRecovered()), batchSize, idle, takeResults());
        use(call.slots, call.slotsForRecovered);
        if (slots > 0) {
            share.rota().noteClaim(this, call.demand.jobs());
        }
        calls.add(call);
        return call;
    }

    private List<Result> takeResults() {
        List<Result> taken = new ArrayList<>(Math.min(results.size(), Limits.CALL_JOBS));
        long bytes = 0;
        while (hasResults() && taken.size() < Limits.CALL_JOBS && bytes < Limits.CALL_BYTES) {
            Result result = results.remove();
            taken.add(result);
            bytes += result.job().delivery().size();
            bytes += result.verdict().causeText() == null ? 0 : Limits.CAUSE_BYTES;
        }
        return taken;
    }

    void callAnswered(Call call, Feed.Batch batch) {
        endCall(call);
        trouble = null;
        suspectsWaiting = batch.suspectsWaiting();
        nextSuspectCheck = suspectsWaiting ? MonotonicClock.after(BETWEEN_SUSPECT_CHECKS) : MonotonicClock.NEVER;
        if (failing) {
            failing = false;
            backoff.reset();
            LOG.info("'{}' is being served again.", feed.name());
        }
    }

    /** Notes a call that Redis refused. Its results go with the next one. */
    void callFailed(Call call, Throwable failure) {
        endCall(call);
        results.addAll(call.results);
        restUntil = MonotonicClock.after(backoff.next());
        appetite.wake();
        String why =
                failure instanceof HoldfastException ? String.valueOf(failure.getMessage()) : Causes.headline(failure);
        noteTrouble(why);
        if (!failing) {
            failing = true;
            LOG.error("'{}' cannot be served, and the worker keeps trying. {}", feed.name(), why);
        }
    }

    private void noteTrouble(String why) {
        Trouble earlier = trouble;
        trouble = new Trouble(earlier == null ? MonotonicClock.now() : earlier.since(), why);
    }

    private void endCall(Call call) {
        calls.remove(call);
        if (!call.stalled) {
            use(-call.slots, -call.slotsForRecovered);
        }
    }

    void occupy(Run<?> run) {
        run.jobs().forEach(job -> held.put(job, run));
        share.noteRun();
        use(1, run.isRecovered() ? 1 : 0);
    }

    void vacate(Run<?> run) {
        use(-1, run.isRecovered() ? -1 : 0);
    }

    void addResult(ClaimedJob<?> job, Verdict verdict) {
        results.add(new Result(job, verdict));
    }

    private void use(int slots, int forRecovered) {
        allowance.use(slots, forRecovered);
        workerAllowance.use(slots, forRecovered);
    }
}
