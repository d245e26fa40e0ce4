package dev.holdfast.internal.worker;

import dev.holdfast.admin.Health;
import dev.holdfast.internal.util.Durations;
import dev.holdfast.internal.util.MonotonicClock;
import java.time.Duration;
import java.util.List;

/**
 * Judges a worker by what its loops and calls have lately got done. It asks Redis nothing: a ping would be answered
 * whether or not any job is being fetched.
 */
final class WorkerHealth {
    /** A loop makes a pass at least every second and a half, so this leaves room for a long pause of the JVM. */
    private static final Duration TOLERANCE = Duration.ofSeconds(5);

    static final Health UP = new Health(Health.Status.UP, "The worker is running.");
    static final Health CLOSED =
            new Health(Health.Status.CLOSED, "The worker has been closed, and claims no more jobs.");

    private WorkerHealth() {}

    static Health of(List<Loop> loops, FeedStates lanes) {
        long limit = MonotonicClock.now() - TOLERANCE.toNanos();
        String time = Durations.text(TOLERANCE);
        for (Loop loop : loops) {
            if (loop.lastPassAt() < limit) {
                return new Health(
                        Health.Status.STUCK,
                        "The worker's %s has made no pass for over %s. It is at %s."
                                .formatted(loop.name(), time, loop.whereabouts()));
            }
        }
        for (FeedState lane : lanes.all()) {
            FeedState.Trouble trouble = lane.trouble();
            if (trouble != null && trouble.since() < limit) {
                return new Health(
                        Health.Status.CUT_OFF,
                        "'%s' has not been served for over %s. %s"
                                .formatted(lane.feed().name(), time, trouble.why()));
            }
        }
        return UP;
    }
}
