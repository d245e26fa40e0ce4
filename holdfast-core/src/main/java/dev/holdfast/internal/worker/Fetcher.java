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
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Settles finished jobs and claims as many as there are free slots. It alone keeps count of the slots. */
final class Fetcher implements Role {
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(1);

    /** Below this many slots, splitting them over two calls costs more in round trips than it gains in overlap. */
    private static final int SLOTS_TO_SPLIT = 64;

    private final Loop loop;
    private final List<Lane> lanes;
    private final Feed.Holder holder;
    private final int concurrency;
    private final HandlerPool pool;
    private final Listeners listeners;
    private final Patience patience = Patience.endless();
    private final Isolation isolation = new Isolation();
    private final CompletableFuture<Void> jobsSettled = new CompletableFuture<>();
    private final CompletableFuture<Void> atRest = new CompletableFuture<>();

    private int running;
    private int reserved;
    private int unsettled;
    private int calls;
    private int turn;
    private volatile boolean stopping;

    Fetcher(Loop loop, List<Lane> lanes, Feed.Holder holder, HandlerPool pool, Listeners listeners) {
        this.loop = loop;
        this.lanes = lanes;
        this.holder = holder;
        this.concurrency = pool.slots();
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
    }

    @Override
    public Duration runOnce() {
        long now = Ticks.now();
        boolean called = (stopping || holdsForSuspect(now)) ? settleOnly(now) : serveInTurn(now);
        if (stopping && unsettled == 0) {
            jobsSettled.complete(null);
            if (running == 0 && calls == 0) {
                atRest.complete(null);
            }
        }
        if (called) {
            return Duration.ZERO;
        }
        long next = now + LONGEST_WAIT.toNanos();
        for (Lane lane : lanes) {
            next = Math.min(next, lane.nextChange(now));
        }
        return Ticks.until(next);
    }

    /** Claims a suspect if the worker is empty, and returns whether ordinary claims must wait. */
    private boolean holdsForSuspect(long now) {
        boolean empty = running == 0 && unsettled == 0 && reserved == 0;
        if (empty) {
            isolation.end();
        }
        Lane suspected = null;
        for (Lane lane : lanes) {
            suspected = lane.hasSuspectsWaiting() ? lane : suspected;
        }
        if (suspected != null && empty && suspected.canCall(now)) {
            isolation.begin();
            call(suspected, suspected.demand(1, true));
        }
        return isolation.holdsClaims(suspected != null, now);
    }

    private boolean settleOnly(long now) {
        boolean called = false;
        for (Lane lane : lanes) {
            // While a worker empties itself, another may take the suspect. Its slow poll is how it finds out.
            boolean poll =
                    !stopping && !isolation.isAlone() && lane.hasSuspectsWaiting() && now >= lane.nextSuspectCheck();
            if (lane.canCall(now) && (lane.hasResults() || poll)) {
                call(lane, Feed.Demand.NOTHING);
                called = true;
            }
        }
        return called;
    }

    /** Shares the free slots among the hungry lanes, starting after the one that was served last. */
    private boolean serveInTurn(long now) {
        int hungry = 0;
        for (Lane lane : lanes) {
            hungry += lane.isHungry(now) ? 1 : 0;
        }
        int mostPerCall = concurrency < SLOTS_TO_SPLIT ? concurrency : (concurrency + 1) / 2;
        boolean called = false;
        int first = turn;
        for (int i = 0; i < lanes.size(); i++) {
            int index = (first + i) % lanes.size();
            Lane lane = lanes.get(index);
            int free = concurrency - running - reserved;
            if (free > 0 && lane.isHungry(now)) {
                int share = (free + hungry - 1) / hungry;
                hungry--;
                turn = index + 1;
                call(lane, lane.demand(Math.min(share, mostPerCall), false));
                called = true;
            } else if (lane.hasResults() && lane.canCall(now)) {
                call(lane, Feed.Demand.NOTHING);
                called = true;
            }
        }
        return called;
    }

    private void call(Lane lane, Feed.Demand demand) {
        List<Lane.Result> results = lane.beginCall(demand);
        long look = demand.jobs() > 0 ? lane.appetite().look() : 0;
        calls++;
        reserved += demand.jobs();
        loop.call(
                () -> lane.feed().exchange(holder, settlements(results), demand, patience),
                batch -> {
                    endCall(demand);
                    lane.callAnswered(demand, batch);
                    if (demand.idle() && !batch.alone()) {
                        isolation.end();
                    }
                    batch.deliveries().forEach(delivery -> start(lane, lane.binding(), delivery));
                    confirm(lane, results, batch.refused());
                    if (demand.jobs() > 0) {
                        lane.appetite().found(look, batch);
                    }
                },
                failure -> {
                    endCall(demand);
                    lane.callFailed(demand, results, failure);
                });
    }

    private void endCall(Feed.Demand demand) {
        calls--;
        reserved -= demand.jobs();
    }

    private static List<Feed.Settlement> settlements(List<Lane.Result> results) {
        List<Feed.Settlement> settlements = new ArrayList<>(results.size());
        for (Lane.Result result : results) {
            settlements.add(new Feed.Settlement(result.run().job().delivery(), result.verdict()));
        }
        return settlements;
    }

    private void confirm(Lane lane, List<Lane.Result> results, Set<Delivery> refused) {
        for (Lane.Result result : results) {
            ClaimedJob<?> job = result.run().job();
            forget(lane, result.run());
            if (!refused.isEmpty() && refused.contains(job.delivery())) {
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

    private <T> void start(Lane lane, Binding<T> binding, Delivery delivery) {
        Run<T> run = new Run<>(binding, delivery, pool, listeners, new Progress(lane));
        running++;
        unsettled++;
        lane.occupy(run);
        if (stopping) {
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
                    vacate(run);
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
            loop.post(() -> vacate(run));
        }

        private void vacate(Run<?> run) {
            running--;
            lane.vacate(run);
        }
    }
}
