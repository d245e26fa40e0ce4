package dev.holdfast.internal.worker;

import dev.holdfast.internal.feed.Feed;
import dev.holdfast.internal.job.Listeners;
import dev.holdfast.internal.job.Polling;
import dev.holdfast.internal.redis.Patience;
import dev.holdfast.internal.util.Ticks;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes back jobs whose lease ran out, so that a dead worker cannot strand them. Every worker does; none leads. */
final class Rescuer implements Role {
    private static final Logger LOG = LoggerFactory.getLogger(Rescuer.class);

    private final Loop loop;
    private final Lanes lanes;
    private final Listeners listeners;
    private final Patience patience = Patience.endless();
    private final Map<Lane, Long> nextPass = new LinkedHashMap<>();

    Rescuer(Loop loop, Lanes lanes, Listeners listeners) {
        this.loop = loop;
        this.listeners = listeners;
        this.lanes = lanes;
    }

    @Override
    public Duration runOnce() {
        lanes.all().forEach(lane -> nextPass.putIfAbsent(lane, 0L));
        long earliest = Ticks.after(Polling.RESCUE_EVERY);
        for (Map.Entry<Lane, Long> due : nextPass.entrySet()) {
            if (Ticks.now() >= due.getValue()) {
                due.setValue(Ticks.NEVER);
                pass(due.getKey());
            }
            earliest = Math.min(earliest, due.getValue());
        }
        return Ticks.until(earliest);
    }

    void giveUp() {
        patience.giveUp();
    }

    private void pass(Lane lane) {
        Feed feed = lane.feed();
        loop.call(
                () -> feed.rescue(patience),
                rescue -> {
                    nextPass.put(lane, Ticks.after(Polling.after(rescue)));
                    listeners.rescued(lane.binding().source().id(), rescue.rescued());
                },
                failure -> {
                    nextPass.put(lane, Ticks.after(Polling.RESCUE_EVERY));
                    // The fetcher meets the same trouble, and reports it once.
                    LOG.debug("'{}' could not be checked for expired leases.", feed.name(), failure);
                });
    }
}
