package dev.holdfast.benchmarks.contender;

import dev.holdfast.benchmarks.measure.Candidate;
import dev.holdfast.benchmarks.measure.Drain;
import dev.holdfast.benchmarks.measure.Outcome;
import dev.holdfast.benchmarks.measure.Payloads;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Handlers that sleep and take the next job from a counter, on the same kind of thread as Holdfast's. A sleep always
 * overshoots, so this measures the most that they can do, which a sum would overstate.
 */
public final class NoQueue {
    private NoQueue() {}

    /** Enters a race with Holdfast's default number of slots. */
    public static Candidate sleeping(int millis) {
        return new Candidate(
                "The handlers with no queue", QueueContender.DEFAULT_SLOTS, (jobs, slots) -> run(jobs, slots, millis));
    }

    private static Outcome run(int jobs, int slots, int millis) throws InterruptedException {
        AtomicInteger next = new AtomicInteger();
        Drain drain = new Drain(jobs);
        Callable<Boolean> slot = () -> {
            for (int number = next.getAndIncrement(); number < jobs; number = next.getAndIncrement()) {
                Thread.sleep(millis);
                drain.handle(Payloads.of(number));
            }
            return true;
        };
        try (HandlerThreads threads = new HandlerThreads()) {
            threads.executor().invokeAll(Collections.nCopies(slots, slot));
            return drain.finish(() -> 0);
        }
    }
}
