package dev.holdfast.internal.worker;

import dev.holdfast.internal.consumer.ClaimedJob;
import dev.holdfast.internal.consumer.Delivery;
import dev.holdfast.internal.consumer.Feed;
import dev.holdfast.internal.consumer.Hooks;
import dev.holdfast.internal.consumer.Listeners;
import dev.holdfast.internal.consumer.Verdict;
import dev.holdfast.internal.redis.RetryDeadline;
import dev.holdfast.internal.util.MonotonicClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Settles finished jobs and claims as many as there are free slots. Only its thread counts the slots. */
final class Fetcher implements Role {
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(1);

    /** Below this many slots, splitting them over two calls costs more in round trips than it gains in overlap. */
    private static final int SLOTS_TO_SPLIT = 64;

    private final Loop loop;
    private final FeedStates lanes;
    private final Slots slots;
    private final Feed.Holder holder;
    private final HandlerPool pool;
    private final Hooks hooks;
    private final Listeners listeners;
    private final RetryDeadline deadline = RetryDeadline.endless();
    private final Isolation isolation = new Isolation();
    private final CompletableFuture<Void> jobsSettled = new CompletableFuture<>();
    private final CompletableFuture<Void> atRest = new CompletableFuture<>();

    private int unsettled;
    private int calls;
    private int turn;
    private volatile boolean stopping;

    Fetcher(Loop loop, FeedStates lanes, Feed.Holder holder, HandlerPool pool, Hooks hooks) {
        this.loop = loop;
        this.lanes = lanes;
        this.slots = lanes.allowance();
        this.holder = holder;
        this.pool = pool;
        this.hooks = hooks;
        this.listeners = hooks.listeners();
    }

    /** Stops claiming. The future ends once every job that was started has been settled. */
    CompletableFuture<Void> stopClaiming() {
        stopping = true;
        loop.post(() -> {});
        return jobsSettled;
    }

    /** Returns a future that ends, after {@link #stopClaiming()}, once no handler and no call is under way. */
    CompletableFuture<Void> atRest() {
        return atRest;
    }

    void giveUp() {
        deadline.giveUp();
        isolation.close();
    }

    @Override
    public Duration runOnce() {
        long now = MonotonicClock.now();
        lanes.update(now);
        boolean called = (stopping || holdsForSuspect(now)) ? settleOnly(now) : serveInTurn(now);
        if (stopping && unsettled == 0) {
            jobsSettled.complete(null);
            if (isEmpty() && calls == 0) {
                atRest.complete(null);
            }
        }
        if (called) {
            return Duration.ZERO;
        }
        long next = Math.min(now + LONGEST_WAIT.toNanos(), isolation.nextChange(now));
        for (FeedState lane : lanes.all()) {
            next = Math.min(next, lane.nextChange(now));
        }
        return MonotonicClock.until(next);
    }

    private boolean isEmpty() {
        return unsettled == 0 && slots.free() == slots.limit();
    }

    /** Claims a suspect if the worker is empty, and returns whether ordinary claims must wait. */
    private boolean holdsForSuspect(long now) {
        FeedState suspected = null;
        for (FeedState lane : lanes.all()) {
            suspected = lane.hasSuspectsWaiting() ? lane : suspected;
        }
        if (isolation.advance(suspected != null, isEmpty(), now) && suspected != null) {
            call(suspected, 1, true);
        }
        return isolation.holdsClaims();
    }

    private boolean settleOnly(long now) {
        boolean called = false;
        for (FeedState lane : lanes.all()) {
            // While a worker empties itself, another may take the suspect. Asking again is how it finds out.
            boolean check = !stopping && !isolation.isAlone() && lane.isSuspectCheckDue(now);
            if (lane.canCall(now) && (lane.hasResults() || check)) {
                call(lane, 0, false);
                called = true;
            }
        }
        return called;
    }

    /** Offers the free slots to the hungry lanes, starting after the one that was served last. */
    private boolean serveInTurn(long now) {
        List<FeedState> all = lanes.all();
        int hungry = 0;
        for (FeedState lane : all) {
            hungry += lane.isHungry(now) ? 1 : 0;
        }
        boolean called = false;
        int first = turn;
        for (int i = 0; i < all.size(); i++) {
            int index = (first + i) % all.size();
            FeedState lane = all.get(index);
            if (lane.isHungry(now)) {
                turn = index + 1;
                call(lane, offer(lane, hungry--), false);
                called = true;
            } else if (lane.hasResults() && lane.canCall(now)) {
                call(lane, 0, false);
                called = true;
            }
        }
        return called;
    }

    /** FeedStates that were empty share the slots. Those with a backlog take larger turns, since each call has its cost. */
    private int offer(FeedState lane, int hungry) {
        int share = (slots.free() + hungry - 1) / hungry;
        int largest = slots.limit() < SLOTS_TO_SPLIT ? slots.limit() : (slots.limit() + 1) / 2;
        return lane.appetite().isDry() ? Math.min(share, largest) : largest;
    }

    private void call(FeedState lane, int offered, boolean idle) {
        FeedState.Call call = lane.beginCall(offered, idle);
        boolean looks = call.demand.jobs() > 0;
        long look = looks ? lane.appetite().look() : 0;
        calls++;
        loop.call(
                () -> lane.feed().exchange(holder, settlements(call.results), call.demand, deadline),
                batch -> {
                    calls--;
                    answered(lane, call, batch);
                    if (looks) {
                        lane.appetite().found(look, batch);
                    }
                },
                failure -> {
                    calls--;
                    lane.callFailed(call, failure);
                });
    }

    private static List<Feed.Settlement> settlements(List<FeedState.Result> results) {
        List<Feed.Settlement> settlements = new ArrayList<>(results.size());
        for (FeedState.Result result : results) {
            settlements.add(new Feed.Settlement(result.job().delivery(), result.verdict()));
        }
        return settlements;
    }

    private void answered(FeedState lane, FeedState.Call call, Feed.Batch batch) {
        lane.callAnswered(call, batch);
        if (call.demand.idle() && !batch.alone() && !call.hasStalled()) {
            isolation.resume(0);
        }
        // A stalled call gave its slots up, and other lanes may have taken them.
        boolean unwanted = stopping || (call.hasStalled() && (batch.alone() || isolation.isAlone()));
        startAll(lane, batch.deliveries(), unwanted);
        if (call.demand.jobs() > 0 && batch.deliveries().isEmpty()) {
            listeners.foundNothing(lane.binding().source().id());
        }
        for (FeedState.Result result : call.results) {
            ClaimedJob<?> job = result.job();
            forget(lane, job);
            if (!batch.refused().isEmpty() && batch.refused().contains(job.delivery())) {
                listeners.leaseLost(job);
            } else {
                listeners.settled(job, result.verdict());
            }
        }
    }

    private void forget(FeedState lane, ClaimedJob<?> job) {
        lane.held().remove(job);
        unsettled--;
    }

    /** Cuts deliveries into runs. The jobs of one run are all settled through one lane. */
    private void startAll(FeedState claimer, List<Delivery> deliveries, boolean unwanted) {
        int from = 0;
        while (from < deliveries.size()) {
            FeedState owner = lanes.ownerOf(deliveries.get(from), claimer);
            int most = Math.min(from + owner.binding().batchSize(), deliveries.size());
            int to = from + 1;
            while (to < most && lanes.ownerOf(deliveries.get(to), claimer).equals(owner)) {
                to++;
            }
            start(owner, owner.binding(), deliveries.subList(from, to), unwanted || claimer.freeSlots() <= 0);
            from = to;
        }
    }

    private <T> void start(FeedState lane, SourceHandler<T> binding, List<Delivery> deliveries, boolean release) {
        Run<T> run = new Run<>(binding, deliveries, pool, hooks, new Progress(lane));
        unsettled += deliveries.size();
        lane.occupy(run);
        if (release) {
            run.release();
        } else {
            pool.start(run);
        }
    }

    /** Carries the news of a run from any thread to the fetcher's. */
    private final class Progress implements Run.Observer {
        private final FeedState lane;

        Progress(FeedState lane) {
            this.lane = lane;
        }

        @Override
        public void ended(Run<?> run, @Nullable List<Verdict> verdicts, boolean vacated) {
            loop.post(() -> {
                if (vacated) {
                    lane.vacate(run);
                }
                for (int i = 0; i < run.jobs().size(); i++) {
                    ClaimedJob<?> job = run.jobs().get(i);
                    if (verdicts == null) {
                        forget(lane, job);
                        listeners.leaseLost(job);
                    } else {
                        lane.addResult(job, verdicts.get(i));
                    }
                }
            });
        }

        @Override
        public void vacated(Run<?> run) {
            loop.post(() -> lane.vacate(run));
        }
    }
}
