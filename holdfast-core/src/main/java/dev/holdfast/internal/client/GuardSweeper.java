package dev.holdfast.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfast.internal.redis.Keyspace;
import dev.holdfast.internal.redis.Redis;
import dev.holdfast.internal.redis.Reply;
import dev.holdfast.internal.redis.Request;
import dev.holdfast.internal.script.Script;
import dev.holdfast.internal.util.Durations;
import dev.holdfast.internal.util.Futures;
import dev.holdfast.internal.util.Json;
import dev.holdfast.internal.util.MonotonicClock;
import dev.holdfast.internal.util.OneAtATime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Clears away the lapsed records of all the guards in a namespace.
 *
 * <p>Records are spread over all slots, and each slot has an index of when its own lapse. That alone decides whether a
 * record counts. One more key, the plan, says when each slot is worth a sweep. It may be on another node, so it is told
 * of a record afterwards and no job waits for that. If a process dies in between, the job is delivered again and tells
 * it then, or the time that was planned when the job started brings the sweep.
 *
 * <p>It has no thread, and one pass runs at a time. It stops when the plan is empty, so an application with no guard
 * pays one request for each worker that it starts.
 */
final class GuardSweeper {
    private static final Logger LOG = LoggerFactory.getLogger(GuardSweeper.class);
    private static final int SLOTS_IN_A_PASS = 100;
    private static final int PLANS_IN_A_CALL = 500;
    private static final Duration SHORTEST_PAUSE = Duration.ofMillis(250);

    /** Other processes add to the plan too, and may die before they have swept. */
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);

    private static final Duration RETRY = Duration.ofSeconds(10);

    /** The plan may be on a node that is down, which must not keep the client from closing. */
    private static final Duration WAIT_AT_CLOSE = Duration.ofSeconds(2);

    /** Slots that the plan has handed out, and that have been swept. */
    private record Swept(List<Integer> slots, long heldUntil) {
        static final Swept NONE = new Swept(List.of(), 0);
    }

    private final Redis redis;
    private final Keyspace keyspace;
    private final Executor executor;

    // Guarded by this. The maps give, for a slot, the time until a record there lapses.
    private final Map<Integer, Duration> unsent = new HashMap<>();
    private final Map<Integer, Duration> inFlight = new HashMap<>();
    private long timerAt = MonotonicClock.NEVER;
    private final OneAtATime running = new OneAtATime();
    private boolean closed;

    GuardSweeper(Redis redis, Keyspace keyspace, Executor executor) {
        this.redis = redis;
        this.keyspace = keyspace;
        this.executor = executor;
    }

    /** Returns a call of a script that works on these records, which are all in this slot. */
    Request request(String script, int slot, List<byte[]> records, Json args) {
        List<byte[]> keys = new ArrayList<>();
        keys.add(keyspace.guardSlot(slot, "index").getBytes(UTF_8));
        keys.add(keyspace.guardSlot(slot, "absent").getBytes(UTF_8));
        keys.addAll(records);
        return Request.script(Script.named("guard/" + script), keys, args);
    }

    /** Sees to it that a slot is swept after this time. */
    synchronized void plan(int slot, Duration time) {
        unsent.merge(slot, time, Durations::min);
        start();
    }

    /** Starts a pass, unless one is running. */
    synchronized void start() {
        if (!closed && running.tryStart()) {
            executor.execute(() -> pass(Swept.NONE));
        }
    }

    /** Stops, after a short try at sending what the plan has not heard yet. */
    void close() {
        List<List<Object>> plans;
        synchronized (this) {
            closed = true;
            plans = takePlans(Integer.MAX_VALUE);
        }
        if (!plans.isEmpty()) {
            Futures.await(sendPlans(plans, Swept.NONE, 0), WAIT_AT_CLOSE);
        }
    }

    private void pass(Swept earlier) {
        CompletableFuture<Void> pass = Futures.start(
                        () -> sendPlans(takePlans(PLANS_IN_A_CALL), earlier, SLOTS_IN_A_PASS))
                .thenComposeAsync(this::sweepDueSlots, executor);
        Futures.whenDone(pass, done -> {}, failure -> {
            LOG.debug("The guards' lapsed records could not be cleared away.", failure);
            pause(Optional.of(RETRY));
        });
    }

    /** Returns the plans to send, among them those that an earlier call has failed to deliver. */
    private synchronized List<List<Object>> takePlans(int most) {
        for (int slot : unsent.keySet().stream()
                .limit(Math.max(0, most - inFlight.size()))
                .toList()) {
            inFlight.merge(slot, unsent.remove(slot), Durations::min);
        }
        return inFlight.entrySet().stream()
                .map(plan -> List.<Object>of(plan.getKey(), plan.getValue()))
                .toList();
    }

    private CompletableFuture<Reply> sendPlans(List<List<Object>> plans, Swept swept, int want) {
        Json args = new Json()
                .put("plans", plans)
                .put("swept", swept.slots())
                .put("heldUntil", swept.heldUntil())
                .put("want", want);
        List<byte[]> key = List.of(keyspace.catalog("guards").getBytes(UTF_8));
        return send(Request.script(Script.named("guard/plan"), key, args));
    }

    private CompletableFuture<Void> sweepDueSlots(Reply plan) {
        synchronized (this) {
            inFlight.clear();
        }
        long heldUntil = plan.number();
        List<Integer> due = plan.array().rest(slot -> (int) slot.number());
        Optional<Duration> nextDue = plan.waitTime();
        return Futures.all(due.stream().map(this::sweep)).thenAccept(ended -> next(new Swept(due, heldUntil), nextDue));
    }

    private CompletableFuture<Void> sweep(int slot) {
        return deleteLapsed(slot)
                .exceptionally(failure -> {
                    LOG.debug("The guards' lapsed records in slot {} could not be cleared away.", slot, failure);
                    return Optional.of(RETRY);
                })
                .thenAccept(again -> again.ifPresent(time -> planWithSweep(slot, time)));
    }

    /** Deletes some of a slot's lapsed records, and returns when to come back. */
    private CompletableFuture<Optional<Duration>> deleteLapsed(int slot) {
        if (!redis.isReachable(keyspace.guardSlot(slot, "index").getBytes(UTF_8))) {
            return CompletableFuture.completedFuture(Optional.of(RETRY));
        }
        return send(request("sweep", slot, List.of(), new Json())).thenCompose(found -> {
            Optional<Duration> nextLapse = found.waitTime();
            List<byte[]> lapsed = found.array().rest(Reply::bytes);
            return lapsed.isEmpty()
                    ? CompletableFuture.completedFuture(nextLapse)
                    : send(request("sweep", slot, lapsed, new Json())).thenApply(Reply::waitTime);
        });
    }

    /** This must go in the very call that reports the sweep, or the slot would be off the plan until a later one. */
    private synchronized void planWithSweep(int slot, Duration time) {
        inFlight.merge(slot, time, Durations::min);
    }

    private synchronized void next(Swept swept, Optional<Duration> nextDue) {
        if (closed || (swept.slots().isEmpty() && unsent.isEmpty())) {
            pause(nextDue);
        } else {
            executor.execute(() -> pass(swept));
        }
    }

    private synchronized void pause(Optional<Duration> wanted) {
        running.end();
        if (closed || wanted.isEmpty()) {
            return;
        }
        Duration time = Durations.min(Durations.max(wanted.get(), SHORTEST_PAUSE), LONGEST_PAUSE);
        long at = MonotonicClock.after(time);
        if (at < timerAt) {
            timerAt = at;
            CompletableFuture.delayedExecutor(time.toNanos(), TimeUnit.NANOSECONDS, executor)
                    .execute(() -> wake(at));
        }
    }

    private synchronized void wake(long at) {
        if (at == timerAt) {
            timerAt = MonotonicClock.NEVER;
            start();
        }
    }

    private CompletableFuture<Reply> send(Request request) {
        return redis.send(request.incidental(), redis.retryDeadline()).thenApply(Reply::ok);
    }
}
