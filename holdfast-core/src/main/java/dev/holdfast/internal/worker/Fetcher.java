package dev.holdfast.internal.worker;

import dev.holdfast.internal.consumer.ClaimedJob;
import dev.holdfast.internal.consumer.Delivery;
import dev.holdfast.internal.consumer.Feed;
import dev.holdfast.internal.consumer.Hooks;
import dev.holdfast.internal.consumer.Verdict;
import dev.holdfast.internal.redis.RetryDeadline;
import dev.holdfast.internal.util.MonotonicClock;
import dev.holdfast.internal.worker.FeedState.Call;
import dev.holdfast.internal.worker.ServedFeed.Result;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Makes the calls that the {@link ClaimPlanner} asks for, starts the jobs that they bring, and tells it what happens. */
final class Fetcher implements Role {
    private final Loop loop;
    private final ClaimPlanner planner;
    private final ServedFeeds feeds;
    private final Feed.Holder holder;
    private final HandlerPool pool;
    private final Hooks hooks;
    private final RetryDeadline deadline = RetryDeadline.endless();
    private final CompletableFuture<Void> jobsSettled = new CompletableFuture<>();
    private final CompletableFuture<Void> atRest = new CompletableFuture<>();

    Fetcher(Loop loop, ClaimPlanner planner, ServedFeeds feeds, Feed.Holder holder, HandlerPool pool, Hooks hooks) {
        this.loop = loop;
        this.planner = planner;
        this.feeds = feeds;
        this.holder = holder;
        this.pool = pool;
        this.hooks = hooks;
    }

    /** Stops claiming. The future ends once every job that was started has been settled. */
    CompletableFuture<Void> stopClaiming() {
        planner.stop();
        loop.post(() -> {});
        return jobsSettled;
    }

    /** Returns a future that ends, after {@link #stopClaiming()}, once no handler and no call is under way. */
    CompletableFuture<Void> atRest() {
        return atRest;
    }

    void giveUp() {
        deadline.giveUp();
        planner.close();
    }

    @Override
    public Duration runOnce() {
        long now = MonotonicClock.now();
        feeds.addNew();
        for (Call call : planner.plan(now)) {
            send(feeds.all().get(call.feed), call);
        }
        for (ServedFeed served : feeds.all()) {
            if (planner.isStalled(served.number)) {
                served.noteOutage("Redis does not answer.");
            }
        }
        if (planner.isDrained()) {
            jobsSettled.complete(null);
            if (planner.isAtRest()) {
                atRest.complete(null);
            }
        }
        return MonotonicClock.until(planner.nextPlanAt(now));
    }

    private void send(ServedFeed served, Call call) {
        List<Result> results = served.takeResults();
        planner.setHasResults(served.number, !served.results.isEmpty());
        loop.call(
                () -> served.feed.exchange(holder, settlements(results), call.demand, deadline),
                batch -> answered(served, call, results, batch),
                failure -> {
                    results.forEach(result -> addResult(served, result));
                    planner.failed(call, served.failed(failure), MonotonicClock.now());
                });
    }

    private static List<Feed.Settlement> settlements(List<Result> results) {
        List<Feed.Settlement> settlements = new ArrayList<>(results.size());
        for (Result result : results) {
            settlements.add(new Feed.Settlement(result.job().delivery(), result.verdict()));
        }
        return settlements;
    }

    private void answered(ServedFeed served, Call call, List<Result> results, Feed.Batch batch) {
        planner.answered(call, batch, MonotonicClock.now());
        served.answered();
        startAll(served, call, batch);
        if (call.demand.jobs() > 0 && batch.deliveries().isEmpty()) {
            hooks.listeners().foundNothing(served.handler.source().id());
        }
        for (Result result : results) {
            forget(served, result.job());
            hooks.listeners().settled(result.job(), result.verdict(), batch);
        }
        if (call.demand.jobs() > 0) {
            boolean watched = !batch.mayHaveMore() && served.watch.arm();
            planner.polled(call, batch, watched, MonotonicClock.now());
        }
    }

    /** Cuts deliveries into runs. The jobs of one run are all settled through one feed. */
    private void startAll(ServedFeed claimer, Call call, Feed.Batch batch) {
        List<Delivery> deliveries = batch.deliveries();
        int from = 0;
        while (from < deliveries.size()) {
            ServedFeed owner = feeds.ownerOf(deliveries.get(from), claimer);
            int most = Math.min(from + owner.handler.batchSize(), deliveries.size());
            int to = from + 1;
            while (to < most && feeds.ownerOf(deliveries.get(to), claimer).equals(owner)) {
                to++;
            }
            start(owner, deliveries.subList(from, to), planner.mayStart(call, batch));
            from = to;
        }
    }

    private void start(ServedFeed served, List<Delivery> deliveries, boolean wanted) {
        Run<?> run = new Run<>(served.handler, deliveries, pool, hooks, new RunEvents(served));
        run.jobs().forEach(job -> served.held.put(job, run));
        planner.runStarted(served.number, deliveries.size(), run.isRecovered());
        if (wanted) {
            pool.start(run);
        } else {
            run.release();
        }
    }

    private void addResult(ServedFeed served, Result result) {
        served.results.add(result);
        planner.setHasResults(served.number, true);
    }

    private void forget(ServedFeed served, ClaimedJob<?> job) {
        served.held.remove(job);
        planner.jobSettled();
    }

    /** Carries the news of a run from any thread to the fetcher's. */
    private final class RunEvents implements Run.Observer {
        private final ServedFeed served;

        RunEvents(ServedFeed served) {
            this.served = served;
        }

        @Override
        public void ended(Run<?> run, @Nullable List<Verdict> verdicts, boolean slotFreed) {
            loop.post(() -> {
                if (slotFreed) {
                    planner.slotFreed(served.number, run.isRecovered());
                }
                for (int i = 0; i < run.jobs().size(); i++) {
                    ClaimedJob<?> job = run.jobs().get(i);
                    if (verdicts == null) {
                        forget(served, job);
                        hooks.listeners().leaseLost(job);
                    } else {
                        addResult(served, new Result(job, verdicts.get(i)));
                    }
                }
            });
        }

        @Override
        public void slotFreed(Run<?> run) {
            loop.post(() -> planner.slotFreed(served.number, run.isRecovered()));
        }
    }
}
