package dev.holdfast.internal.worker;

import static java.util.Objects.requireNonNull;

import dev.holdfast.internal.feed.Delivery;
import dev.holdfast.internal.feed.Feed;
import dev.holdfast.internal.util.Durations;
import dev.holdfast.internal.util.Limits;
import dev.holdfast.internal.util.Pages;
import dev.holdfast.internal.util.Ticks;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the leases of a worker's jobs alive, and ends the runs whose lease has gone to someone else. */
final class Renewer implements Role {
    private static final Logger LOG = LoggerFactory.getLogger(Renewer.class);

    /** After an outage, owners have only a short grace in which to renew. */
    private static final Duration LONGEST_INTERVAL = Duration.ofSeconds(1);

    private final Loop loop;
    private final Lanes lanes;
    private final Feed.Holder holder;
    private final Duration interval;
    private final Map<Lane, Integer> callsInFlight = new HashMap<>();
    private long nextRound;

    Renewer(Loop loop, Lanes lanes, Feed.Holder holder) {
        this.loop = loop;
        this.lanes = lanes;
        this.holder = holder;
        this.interval = Durations.min(holder.lease().dividedBy(3), LONGEST_INTERVAL);
    }

    @Override
    public Duration runOnce() {
        if (Ticks.now() >= nextRound) {
            nextRound = Ticks.after(interval);
            for (Lane lane : lanes.all()) {
                if (!callsInFlight.containsKey(lane)) {
                    Pages.split(lane.held(), Limits.CALL_JOBS).forEach(runs -> renew(lane, runs));
                }
            }
        }
        return Ticks.until(nextRound);
    }

    private void renew(Lane lane, List<Run<?>> runs) {
        Map<Delivery, Run<?>> byDelivery = new LinkedHashMap<>();
        runs.forEach(run -> byDelivery.put(run.job().delivery(), run));
        callsInFlight.merge(lane, 1, Integer::sum);
        loop.call(
                () -> lane.feed().renew(holder, List.copyOf(byDelivery.keySet())),
                lost -> {
                    endCall(lane);
                    // A job that was settled meanwhile also looks lost, but its run has ended and ignores this.
                    lost.forEach(
                            delivery -> requireNonNull(byDelivery.get(delivery)).abort(null));
                    runs.forEach(Run::interruptIfCancelled);
                },
                failure -> {
                    endCall(lane);
                    // The fetcher meets the same trouble, and reports it once.
                    LOG.debug(
                            "The leases of '{}' could not be renewed.",
                            lane.feed().name(),
                            failure);
                });
    }

    private void endCall(Lane lane) {
        callsInFlight.computeIfPresent(lane, (same, calls) -> calls == 1 ? null : calls - 1);
    }
}
