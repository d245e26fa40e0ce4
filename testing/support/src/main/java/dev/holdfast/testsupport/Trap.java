package dev.holdfast.testsupport;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;

/** Lies in wait for one matching request, on whichever connection it comes. */
final class Trap {
    private final Predicate<Request> matches;
    private final Fault fault;
    private final AtomicBoolean armed = new AtomicBoolean(true);

    /** What happens to the request that springs a trap. */
    interface Fault {
        void strike(Trap trap, Link link, Frame request);
    }

    Trap(Predicate<Request> matches, Fault fault) {
        this.matches = matches;
        this.fault = fault;
    }

    /** Strikes if the trap is armed and the request matches, and says whether it did. */
    boolean spring(Link link, Frame request) {
        if (armed.get() && matches.test(new Request(request)) && armed.compareAndSet(true, false)) {
            fault.strike(this, link, request);
            return true;
        }
        return false;
    }

    void rearm() {
        armed.set(true);
    }
}
