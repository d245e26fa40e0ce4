package dev.holdfast.internal.worker;

import dev.holdfast.internal.consumer.ClaimedJob;
import dev.holdfast.internal.consumer.Delivery;
import dev.holdfast.internal.consumer.Feed;
import dev.holdfast.internal.util.Durations;
import dev.holdfast.internal.util.Limits;
import dev.holdfast.internal.util.MonotonicClock;
import dev.holdfast.internal.util.Pages;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the leases of a worker's jobs alive, and ends the runs whose lease has gone to someone else. */
final class Renewer implements Role {
    private static final Logger LOG = LoggerFactory.getLogger(Renewer.class);

    /** After an outage, owners have only a short grace in which to renew. */
    private static final Duration LONGEST_INTERVAL = Duration.ofSeconds(1);

    private final Loop loop;
    private final ServedFeeds feeds;
    private final Feed.Holder holder;
    private final Duration interval;
    private final Map<ServedFeed, Integer> callsInFlight = new HashMap<>();
    private long nextRound;

    Renewer(Loop loop, ServedFeeds feeds, Feed.Holder holder) {
        this.loop = loop;
        this.feeds = feeds;
        this.holder = holder;
        this.interval = Durations.min(holder.lease().dividedBy(3), LONGEST_INTERVAL);
    }

    @Override
    public Duration runOnce() {
        if (MonotonicClock.now() >= nextRound) {
            nextRound = MonotonicClock.after(interval);
            for (ServedFeed served : feeds.all()) {
                if (!callsInFlight.containsKey(served)) {
                    Pages.split(served.held.keySet(), Limits.CALL_JOBS).forEach(jobs -> renew(served, jobs));
                }
            }
        }
        return MonotonicClock.until(nextRound);
    }

    /** A call that is lost would hold up the next for seconds, and a renewal too many does no harm. */
    @Override
    public boolean recover() {
        callsInFlight.clear();
        return true;
    }

    private void renew(ServedFeed served, List<ClaimedJob<?>> jobs) {
        List<Delivery> deliveries = jobs.stream().map(ClaimedJob::delivery).toList();
        callsInFlight.merge(served, 1, Integer::sum);
        loop.call(
                () -> served.feed.renew(holder, deliveries),
                lost -> {
                    endCall(served);
                    tellRuns(served, jobs, Set.copyOf(lost));
                },
                failure -> {
                    endCall(served);
                    // The fetcher meets the same failure, and reports it once.
                    LOG.debug("The leases of '{}' could not be renewed.", served.feed.name(), failure);
                });
    }

    private static void tellRuns(ServedFeed served, List<ClaimedJob<?>> jobs, Set<Delivery> lost) {
        for (ClaimedJob<?> job : jobs) {
            // A job that was settled meanwhile also looks lost, but its run has ended.
            Run<?> run = served.held.get(job);
            if (run != null && lost.contains(job.delivery())) {
                run.lose(job);
            }
            if (run != null && job.isCancelled()) {
                run.interruptIfCancelled();
            }
        }
    }

    private void endCall(ServedFeed served) {
        callsInFlight.computeIfPresent(served, (same, calls) -> calls == 1 ? null : calls - 1);
    }
}
