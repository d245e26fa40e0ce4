package dev.holdfast.internal.worker;

import dev.holdfast.internal.consumer.Feed;
import dev.holdfast.internal.consumer.Listeners;
import dev.holdfast.internal.consumer.Polling;
import dev.holdfast.internal.redis.RetryDeadline;
import dev.holdfast.internal.util.MonotonicClock;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes back jobs whose lease ran out, so that a dead worker cannot strand them. Every worker does; none leads. */
final class Rescuer implements Role {
    private static final Logger LOG = LoggerFactory.getLogger(Rescuer.class);

    private final Loop loop;
    private final ServedFeeds feeds;
    private final Listeners listeners;
    private final RetryDeadline deadline = RetryDeadline.endless();
    private final Map<ServedFeed, Long> nextPass = new LinkedHashMap<>();

    Rescuer(Loop loop, ServedFeeds feeds, Listeners listeners) {
        this.loop = loop;
        this.listeners = listeners;
        this.feeds = feeds;
    }

    @Override
    public Duration runOnce() {
        feeds.all().forEach(served -> nextPass.putIfAbsent(served, 0L));
        long earliest = MonotonicClock.after(Polling.RESCUE_EVERY);
        for (Map.Entry<ServedFeed, Long> due : nextPass.entrySet()) {
            if (MonotonicClock.now() >= due.getValue()) {
                due.setValue(MonotonicClock.NEVER);
                pass(due.getKey());
            }
            earliest = Math.min(earliest, due.getValue());
        }
        return MonotonicClock.until(earliest);
    }

    void giveUp() {
        deadline.giveUp();
    }

    private void pass(ServedFeed served) {
        Feed feed = served.feed;
        loop.call(
                () -> feed.rescue(deadline),
                rescue -> {
                    nextPass.put(served, MonotonicClock.after(Polling.after(rescue)));
                    listeners.rescued(served.handler.source().id(), rescue.rescued());
                },
                failure -> {
                    nextPass.put(served, MonotonicClock.after(Polling.RESCUE_EVERY));
                    // The fetcher meets the same failure, and reports it once.
                    LOG.debug("'{}' could not be checked for expired leases.", feed.name(), failure);
                });
    }
}
