package dev.holdfast.system.fault;

import dev.holdfast.system.rig.Tally;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * How a schedule ended, over all sources.
 *
 * @param unknown the tasks whose producer could not tell whether they were stored
 * @param repeats every repeat, explained or not
 * @param slowestRecovery the longest time to recover from a fault, or nothing if one was never recovered from
 */
public record Verdict(
        int accepted,
        int unknown,
        List<Tally.Repeat> repeats,
        Optional<Duration> slowestRecovery,
        List<Finding> findings) {

    public List<Finding> findings(Finding.Kind kind) {
        return findings.stream().filter(finding -> finding.kind() == kind).toList();
    }

    public int lost() {
        return findings(Finding.Kind.LOST).size();
    }

    public String recovery() {
        return slowestRecovery
                .map(time -> String.format(Locale.ROOT, "%.1f s", time.toMillis() / 1000.0))
                .orElse("never");
    }

    @Override
    public String toString() {
        return "seed %d: %d accepted, %d unknown, %d lost, %d repeated, recovery %s"
                .formatted(Schedule.SEED, accepted, unknown, lost(), repeats.size(), recovery());
    }
}
