package dev.holdfast.internal.worker;

import dev.holdfast.internal.util.MonotonicClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Which of a source's lanes may work off its backlog. A partition keeps the turn for a moment, so that one call both
 * settles and claims, as with a single one. Were they to change at every call, each batch would cost Redis several.
 */
final class PartitionRotation {
    private static final Duration LONGEST_TURN = Duration.ofMillis(10);
    private static final int JOBS_IN_A_TURN = 128;

    private final List<FeedState> lanes = new ArrayList<>();
    private int current;
    private int jobs;

    /** A turn starts with its first claim, so that slow jobs make it pass from claim to claim. */
    private long endsAt = MonotonicClock.NEVER;

    void add(FeedState lane) {
        lanes.add(lane);
    }

    boolean anyLane(Predicate<FeedState> test) {
        return lanes.stream().anyMatch(test);
    }

    /** Passes the turn on, if it is over or its lane cannot use it. */
    void update(long now) {
        if (lanes.size() > 1
                && (now >= endsAt
                        || jobs >= JOBS_IN_A_TURN
                        || !lanes.get(current).canWorkOffBacklog(now))) {
            for (int tried = 0; tried < lanes.size(); tried++) {
                current = (current + 1) % lanes.size();
                if (lanes.get(current).canWorkOffBacklog(now)) {
                    break;
                }
            }
            jobs = 0;
            endsAt = MonotonicClock.NEVER;
        }
    }

    /** A lane that was empty may always look, so that a lone job is never kept waiting for a turn. */
    boolean allows(FeedState lane) {
        return lanes.get(current).equals(lane) || lane.appetite().isDry();
    }

    void noteClaim(FeedState lane, int wanted) {
        if (lanes.size() > 1 && lanes.get(current).equals(lane)) {
            jobs += wanted;
            endsAt = Math.min(endsAt, MonotonicClock.after(LONGEST_TURN));
        }
    }

    /** Returns when the turn ends, if that is yet to come. */
    long nextChange(long now) {
        return endsAt > now ? endsAt : MonotonicClock.NEVER;
    }
}
