package dev.holdfast.internal.redis;

import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs the start and the end of an outage once, however many requests run into it. */
final class Outage {
    private static final Logger LOG = LoggerFactory.getLogger(Outage.class);

    private final Endpoint server;
    private final AtomicBoolean underWay = new AtomicBoolean();

    Outage(Endpoint server) {
        this.server = server;
    }

    void noteFault(Fault fault) {
        if (underWay.compareAndSet(false, true)) {
            LOG.warn("{} Holdfast keeps trying.", fault.describe(server));
        }
    }

    void noteAnswer() {
        if (underWay.get() && underWay.compareAndSet(true, false)) {
            LOG.info("Redis at {} answers again.", server);
        }
    }
}
