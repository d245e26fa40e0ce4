package dev.holdfast.internal.worker;

import dev.holdfast.HoldfastException;
import dev.holdfast.internal.feed.Feed;
import dev.holdfast.internal.feed.Verdict;
import dev.holdfast.internal.job.Causes;
import dev.holdfast.internal.util.Backoff;
import dev.holdfast.internal.util.Limits;
import dev.holdfast.internal.util.Ticks;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A worker's dealings with one source. All but {@link #held} belongs to the fetcher's thread. */
final class Lane {
    private static final Logger LOG = LoggerFactory.getLogger(Lane.class);

    /** With two calls in flight, Redis works on one batch while the handlers work on the other. */
    private static final int CALLS = 2;

    /** A run that has ended and is not yet settled. */
    record Result(Run<?> run, Verdict verdict) {}

    /** The runs whose leases are renewed: from the claim until Redis has accepted their verdict. */
    private final Set<Run<?>> held = ConcurrentHashMap.newKeySet();

    private final Binding<?> binding;
    private final Appetite appetite;
    private final Deque<Result> results = new ArrayDeque<>();
    private final Backoff backoff = new Backoff(Duration.ofMillis(100), Duration.ofSeconds(2));
    private int calls;
    private int slots;
    private int recoveredSlots;
    private long restUntil;
    private long nextSuspectCheck;
    private boolean failing;
    private boolean suspectsWaiting;

    Lane(Binding<?> binding, Loop fetcher) {
        this.binding = binding;
        this.appetite = new Appetite(binding.feed(), fetcher);
    }

    Binding<?> binding() {
        return binding;
    }

    Feed feed() {
        return binding.feed();
    }

    Set<Run<?>> held() {
        return held;
    }

    Appetite appetite() {
        return appetite;
    }

    boolean canCall(long now) {
        return calls < CALLS && now >= restUntil;
    }

    boolean hasResults() {
        return !results.isEmpty();
    }

    boolean hasSuspectsWaiting() {
        return suspectsWaiting && !failing;
    }

    /** Returns when to ask again whether suspects are still waiting. */
    long nextSuspectCheck() {
        return calls > 0 ? Ticks.NEVER : nextSuspectCheck;
    }

    /** Returns whether it is worth asking for jobs. A call that must be made anyway might as well ask. */
    boolean isHungry(long now) {
        return canCall(now) && slots < binding.concurrency() && (hasResults() || now >= appetite.nextLook());
    }

    /** Returns when something will change that no event announces. */
    long nextChange(long now) {
        return restUntil > now ? restUntil : appetite.nextLook() > now ? appetite.nextLook() : Ticks.NEVER;
    }

    /** Returns what to ask for, given the slots on offer. */
    Feed.Demand demand(int offered, boolean idle) {
        int jobs = Math.min(Math.min(offered, binding.concurrency() - slots), Limits.CALL_JOBS);
        int share = Math.max(binding.concurrency() / 2, 1);
        return new Feed.Demand(jobs, Math.min(jobs, Math.max(share - recoveredSlots, 0)), idle);
    }

    /** Notes a call, and returns the results that it carries. */
    List<Result> beginCall(Feed.Demand demand) {
        calls++;
        slots += demand.jobs();
        recoveredSlots += demand.recovered();
        List<Result> taken = new ArrayList<>(Math.min(results.size(), Limits.CALL_JOBS));
        long bytes = 0;
        while (hasResults() && taken.size() < Limits.CALL_JOBS && bytes < Limits.CALL_BYTES) {
            Result result = results.remove();
            taken.add(result);
            bytes += result.run().job().delivery().size();
            bytes += result.verdict().causeText() == null ? 0 : Limits.CAUSE_BYTES;
        }
        return taken;
    }

    void callAnswered(Feed.Demand demand, Feed.Batch batch) {
        endCall(demand);
        suspectsWaiting = batch.suspectsWaiting();
        nextSuspectCheck = suspectsWaiting ? Ticks.after(Duration.ofMillis(500)) : Ticks.NEVER;
        if (failing) {
            failing = false;
            backoff.reset();
            LOG.info("'{}' is being served again.", feed().name());
        }
    }

    /** Notes a call that Redis refused. Its results go with the next one. */
    void callFailed(Feed.Demand demand, List<Result> carried, Throwable failure) {
        endCall(demand);
        results.addAll(carried);
        restUntil = Ticks.after(backoff.next());
        appetite.wake();
        if (!failing) {
            failing = true;
            String why = failure instanceof HoldfastException ? failure.getMessage() : Causes.headline(failure);
            LOG.error("'{}' cannot be served, and the worker keeps trying. {}", feed().name(), why);
        }
    }

    private void endCall(Feed.Demand demand) {
        calls--;
        slots -= demand.jobs();
        recoveredSlots -= demand.recovered();
    }

    void occupy(Run<?> run) {
        held.add(run);
        slots++;
        recoveredSlots += run.job().delivery().isRecovered() ? 1 : 0;
    }

    void vacate(Run<?> run) {
        slots--;
        recoveredSlots -= run.job().delivery().isRecovered() ? 1 : 0;
    }

    void addResult(Run<?> run, Verdict verdict) {
        results.add(new Result(run, verdict));
    }
}
