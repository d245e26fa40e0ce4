package dev.holdfast.internal.worker;

import dev.holdfast.SourceId;
import dev.holdfast.internal.consumer.Delivery;
import dev.holdfast.internal.consumer.Feed;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A worker's lanes, one for each feed of each source. Only the fetcher adds to them, and any thread may read them. */
final class FeedStates implements AutoCloseable {
    private final Loop fetcher;
    private final Slots workerAllowance;
    private final SourceOrder precedence;
    private final List<SourceState> shares;
    private final Map<Feed, FeedState> byFeed = new LinkedHashMap<>();
    private volatile List<FeedState> all = List.of();
    private boolean closed;

    FeedStates(List<SourceHandler<?>> bindings, int concurrency, SourceOrder precedence, Loop fetcher) {
        this.fetcher = fetcher;
        this.workerAllowance = new Slots(concurrency);
        this.precedence = precedence;
        this.shares = bindings.stream().map(SourceState::new).toList();
        addNewLanes();
    }

    Slots allowance() {
        return workerAllowance;
    }

    List<FeedState> all() {
        return all;
    }

    /** Returns how many jobs the worker holds of each of its sources. */
    Map<SourceId, Integer> held() {
        Map<SourceId, Integer> held = new LinkedHashMap<>();
        shares.forEach(share -> held.put(share.binding().source().id(), 0));
        all.forEach(lane -> held.merge(lane.binding().source().id(), lane.held().size(), Integer::sum));
        return held;
    }

    /** Catches up with the passing of time, and with the sources' partitions. */
    void update(long now) {
        addNewLanes();
        all.forEach(lane -> lane.noteStalls(now));
        shares.forEach(share -> share.rota().update(now));
        precedence.apply(shares, workerAllowance.limit(), now);
    }

    /** Adds a lane for each feed that is new, as when a queue gains partitions. */
    private void addNewLanes() {
        for (SourceState share : shares) {
            share.feedsIfChanged().forEach(feed -> laneFor(feed, share));
        }
    }

    /** Returns the lane that settles a job which another lane of the same source has claimed. */
    FeedState ownerOf(Delivery delivery, FeedState claimer) {
        Feed owner = claimer.feed().ownerOf(delivery);
        return owner.equals(claimer.feed()) ? claimer : laneFor(owner, claimer.share());
    }

    private synchronized FeedState laneFor(Feed feed, SourceState share) {
        FeedState lane = byFeed.get(feed);
        if (lane == null) {
            lane = new FeedState(feed, share, workerAllowance, fetcher);
            share.rota().add(lane);
            byFeed.put(feed, lane);
            all = List.copyOf(byFeed.values());
            if (closed) {
                lane.appetite().close();
            }
        }
        return lane;
    }

    @Override
    public synchronized void close() {
        closed = true;
        all.forEach(lane -> lane.appetite().close());
    }
}
