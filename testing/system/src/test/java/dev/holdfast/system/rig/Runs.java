package dev.holdfast.system.rig;

import static java.util.Comparator.comparing;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Function;

/** Measures runs against the limits of a queue. */
public final class Runs {
    private Runs() {}

    /** Returns the most runs that were claimed within any one stretch of time, on Redis' clock. */
    public static int mostClaimedWithin(Duration stretch, List<Run> runs) {
        List<Instant> claims = runs.stream().map(Run::claimedAt).sorted().toList();
        int most = 0;
        int first = 0;
        for (int last = 0; last < claims.size(); last++) {
            while (claims.get(first).plus(stretch).isBefore(claims.get(last))) {
                first++;
            }
            most = Math.max(most, last - first + 1);
        }
        return most;
    }

    /**
     * Returns the most runs that were under a lease at one time.
     *
     * @param heldUntil gives a time until which a run is known to have had its lease, if there is one
     */
    public static int mostAtOnce(List<Run> runs, Function<Run, Optional<Instant>> heldUntil) {
        Queue<Instant> ends = new PriorityQueue<>();
        int most = 0;
        for (Run run : runs.stream().sorted(comparing(Run::claimedAt)).toList()) {
            heldUntil.apply(run).ifPresent(ends::add);
            while (!ends.isEmpty() && !ends.element().isAfter(run.claimedAt())) {
                ends.remove();
            }
            most = Math.max(most, ends.size());
        }
        return most;
    }
}
