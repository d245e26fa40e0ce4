package dev.holdfast.internal.worker;

import dev.holdfast.SourceId;
import dev.holdfast.internal.consumer.Delivery;
import dev.holdfast.internal.consumer.Feed;
import dev.holdfast.internal.util.MonotonicClock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The feeds of all a worker's sources. Only the fetcher adds to them, and any thread may read them. */
final class ServedFeeds implements AutoCloseable {
    private final List<SourceHandler<?>> handlers;
    private final ClaimPlanner planner;
    private final Loop fetcher;
    private final List<List<? extends Feed>> lastSeen;
    private final Map<Feed, ServedFeed> byFeed = new LinkedHashMap<>();
    private volatile List<ServedFeed> all = List.of();
    private boolean closed;

    ServedFeeds(List<SourceHandler<?>> handlers, ClaimPlanner planner, Loop fetcher) {
        this.handlers = handlers;
        this.planner = planner;
        this.fetcher = fetcher;
        this.lastSeen = new ArrayList<>(Collections.nCopies(handlers.size(), List.of()));
        addNew();
    }

    /** Returns the feeds in the order of their numbers. */
    List<ServedFeed> all() {
        return all;
    }

    /** Returns how many jobs the worker holds of each of its sources. */
    Map<SourceId, Integer> held() {
        Map<SourceId, Integer> held = new LinkedHashMap<>();
        handlers.forEach(handler -> held.put(handler.source().id(), 0));
        all.forEach(served -> held.merge(served.handler.source().id(), served.held.size(), Integer::sum));
        return held;
    }

    /** Adds each feed that is new, as when a queue gains partitions. */
    void addNew() {
        for (int source = 0; source < handlers.size(); source++) {
            addNew(source);
        }
    }

    @SuppressWarnings("ReferenceEquality") // A source returns the same list until it changes.
    void addNew(int source) {
        List<? extends Feed> feeds = handlers.get(source).source().feeds();
        if (lastSeen.get(source) != feeds) {
            feeds.forEach(feed -> serve(feed, source));
            lastSeen.set(source, feeds);
        }
    }

    /** Returns the feed that settles a job which another feed of the same source may have claimed. */
    ServedFeed ownerOf(Delivery delivery, ServedFeed claimer) {
        Feed owner = claimer.feed.ownerOf(delivery);
        return owner.equals(claimer.feed) ? claimer : serve(owner, claimer.source);
    }

    private synchronized ServedFeed serve(Feed feed, int source) {
        ServedFeed served = byFeed.get(feed);
        if (served == null) {
            int number = byFeed.size();
            Runnable wake = () -> planner.woken(number, MonotonicClock.now());
            served = new ServedFeed(number, source, feed, handlers.get(source), () -> fetcher.post(wake));
            planner.addFeed(source);
            byFeed.put(feed, served);
            all = List.copyOf(byFeed.values());
            if (closed) {
                served.watch.close();
            }
        }
        return served;
    }

    @Override
    public synchronized void close() {
        closed = true;
        all.forEach(served -> served.watch.close());
    }
}
