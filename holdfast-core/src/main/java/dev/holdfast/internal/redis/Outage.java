package dev.holdfast.internal.redis;

import dev.holdfast.internal.util.MonotonicClock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs the start and the end of an outage once, however many requests run into it. */
final class Outage {
    private static final Logger LOG = LoggerFactory.getLogger(Outage.class);

    private final Address server;
    private volatile boolean underWay;
    private long lastEnd;

    Outage(Address server) {
        this.server = server;
    }

    /**
     * Notes a repeated fault of a request that has been in trouble since a reading of {@link MonotonicClock}. One that is left
     * over from the last outage says nothing new: its try may have been waiting for a timeout all along.
     */
    synchronized void noteFault(Fault fault, long troubledSince) {
        if (!underWay && troubledSince >= lastEnd) {
            underWay = true;
            LOG.warn("{} Holdfast keeps trying.", fault.describe(server));
        }
    }

    void noteAnswer() {
        if (underWay) {
            end();
        }
    }

    private synchronized void end() {
        if (underWay) {
            underWay = false;
            lastEnd = MonotonicClock.now();
            LOG.info("Redis at {} answers again.", server);
        }
    }
}
