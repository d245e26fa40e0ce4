package dev.holdfast.internal.worker;

import dev.holdfast.internal.feed.Delivery;
import dev.holdfast.internal.feed.Feed;
import dev.holdfast.internal.feed.Verdict;
import dev.holdfast.internal.job.ClaimedJob;
import dev.holdfast.internal.job.Listeners;
import dev.holdfast.internal.redis.Patience;
import dev.holdfast.internal.util.Ticks;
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
    private final Lanes lanes;
    private final Allowance slots;
    private final Feed.Holder holder;
    private final HandlerPool pool;
    private final Listeners listeners;
    private final Patience patience = Patience.endless();
    private final Isolation isolation = new Isolation();
    private final CompletableFuture<Void> jobsSettled = new CompletableFuture<>();
    private final CompletableFuture<Void> atRest = new CompletableFuture<>();

    private int unsettled;
    private int calls;
    private int turn;
    private volatile boolean stopping;

    Fetcher(Loop loop, Lanes lanes, Feed.Holder holder, HandlerPool pool, Listeners listeners) {
        this.loop = loop;
        this.lanes = lanes;
        this.slots = lanes.allowance();
        this.holder = holder;
        this.pool = pool;
        this.listeners = listeners;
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
        patience.giveUp();
        isolation.close();
    }

    @Override
    public Duration runOnce() {
        long now = Ticks.now();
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
        for (Lane lane : lanes.all()) {
            next = Math.min(next, lane.nextChange(now));
        }
        return Ticks.until(next);
    }

    private boolean isEmpty() {
        return unsettled == 0 && slots.free() == slots.limit();
    }

    /** Claims a suspect if the worker is empty, and returns whether ordinary claims must wait. */
    private boolean holdsForSuspect(long now) {
        Lane suspected = null;
        for (Lane lane : lanes.all()) {
            suspected = lane.hasSuspectsWaiting() ? lane : suspected;
        }
        if (isolation.advance(suspected != null, isEmpty(), now) && suspected != null) {
            call(suspected, 1, true);
        }
        return isolation.holdsClaims();
    }

    private boolean settleOnly(long now) {
        boolean called = false;
        for (Lane lane : lanes.all()) {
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
        List<Lane> all = lanes.all();
        int hungry = 0;
        for (Lane lane : all) {
            hungry += lane.isHungry(now) ? 1 : 0;
        }
        boolean called = false;
        int first = turn;
        for (int i = 0; i < all.size(); i++) {
            int index = (first + i) % all.size();
            Lane lane = all.get(index);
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

    /** Lanes that were empty share the slots. Those with a backlog take larger turns, since each call has its cost. */
    private int offer(Lane lane, int hungry) {
        int share = (slots.free() + hungry - 1) / hungry;
        int largest = slots.limit() < SLOTS_TO_SPLIT ? slots.limit() : (slots.limit() + 1) / 2;
        return lane.appetite().isDry() ? Math.min(share, largest) : largest;
    }

    private void call(Lane lane, int offered, boolean idle) {
        Lane.Call call = lane.beginCall(offered, idle);
        boolean looks = call.demand.jobs() > 0;
        long look = looks ? lane.appetite().look() : 0;
        calls++;
        loop.call(
                () -> lane.feed().exchange(holder, settlements(call.results), call.demand, patience),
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

    private static List<Feed.Settlement> settlements(List<Lane.Result> results) {
        List<Feed.Settlement> settlements = new ArrayList<>(results.size());
        for (Lane.Result result : results) {
            settlements.add(new Feed.Settlement(result.run().job().delivery(), result.verdict()));
        }
        return settlements;
    }

    private void answered(Lane lane, Lane.Call call, Feed.Batch batch) {
        lane.callAnswered(call, batch);
        if (call.demand.idle() && !batch.alone() && !call.hasStalled()) {
            isolation.resume(0);
        }
        // A stalled call gave its slots up, and other lanes may have taken them.
        boolean unwanted = stopping || (call.hasStalled() && (batch.alone() || isolation.isAlone()));
        for (Delivery delivery : batch.deliveries()) {
            start(lanes.ownerOf(delivery, lane), lane.binding(), delivery, unwanted || lane.freeSlots() <= 0);
        }
        for (Lane.Result result : call.results) {
            ClaimedJob<?> job = result.run().job();
            forget(lane, result.run());
            if (!batch.refused().isEmpty() && batch.refused().contains(job.delivery())) {
                listeners.leaseLost(job);
            } else {
                listeners.settled(job, result.verdict());
            }
        }
    }

    private void forget(Lane lane, Run<?> run) {
        lane.held().remove(run);
        unsettled--;
    }

    private <T> void start(Lane lane, Binding<T> binding, Delivery delivery, boolean release) {
        Run<T> run = new Run<>(binding, delivery, pool, listeners, new Progress(lane));
        unsettled++;
        lane.occupy(run);
        if (release) {
            run.abort(Verdict.RELEASE);
        } else {
            pool.start(run);
        }
    }

    /** Carries the news of a run from any thread to the fetcher's. */
    private final class Progress implements Run.Observer {
        private final Lane lane;

        Progress(Lane lane) {
            this.lane = lane;
        }

        @Override
        public void ended(Run<?> run, @Nullable Verdict verdict, boolean vacated) {
            loop.post(() -> {
                if (vacated) {
                    lane.vacate(run);
                }
                if (verdict == null) {
                    forget(lane, run);
                    listeners.leaseLost(run.job());
                } else {
                    lane.addResult(run, verdict);
                }
            });
        }

        @Override
        public void vacated(Run<?> run) {
            loop.post(() -> lane.vacate(run));
        }
    }
}
