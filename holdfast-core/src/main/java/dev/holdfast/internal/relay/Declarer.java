package dev.holdfast.internal.relay;

import dev.holdfast.Schedule;
import dev.holdfast.Schedules;
import java.util.concurrent.CompletableFuture;

/**
 * Keeps schedules of one queue firing for as long as this process lives, as the starter's annotations ask. While Redis
 * is down, a client that may start without it defers each change, and the call returns at once.
 */
public interface Declarer {
    /** The schedules of a queue. */
    interface Host {
        Declarer declarer();
    }

    /** Returns a new declarer. */
    static Declarer of(Schedules<?> schedules) {
        return ((Host) schedules).declarer();
    }

    /**
     * Stores a schedule in place of any of its name, and renews it until {@link #withdraw()}.
     *
     * @throws IllegalArgumentException if the name is bad or the payload is too large, also while Redis is down
     */
    void declare(String name, Schedule schedule, byte[] payload);

    /** Removes a schedule, unless another live process declares it. */
    void remove(String name);

    /** Ends the renewals, and tells Redis so in the background. The result never fails. */
    CompletableFuture<Void> withdraw();
}
