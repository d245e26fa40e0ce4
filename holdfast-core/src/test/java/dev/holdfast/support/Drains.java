package dev.holdfast.support;

import static dev.holdfast.support.Waits.eventually;

import dev.holdfast.Group;
import dev.holdfast.Holdfast;
import dev.holdfast.Worker;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Runs a group dry. */
public final class Drains {
    private Drains() {}

    /** Returns the payloads, in the order in which a worker with one slot ran them. */
    public static <T> List<T> drain(Holdfast holdfast, Group<T> group) {
        Queue<T> ran = new ConcurrentLinkedQueue<>();
        try (Worker worker = holdfast.worker()
                .concurrency(1)
                .handle(group, job -> ran.add(job.payload()))
                .start()) {
            eventually().until(() -> group.stats().isDrained());
        }
        return List.copyOf(ran);
    }
}
