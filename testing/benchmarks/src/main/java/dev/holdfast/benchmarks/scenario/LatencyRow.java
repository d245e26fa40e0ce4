package dev.holdfast.benchmarks.scenario;

import dev.holdfast.benchmarks.measure.Figure;
import dev.holdfast.benchmarks.measure.Latencies;
import dev.holdfast.benchmarks.report.Numbers;
import dev.holdfast.benchmarks.report.Table;
import dev.holdfast.benchmarks.report.Target;
import dev.holdfast.benchmarks.report.Target.Verdict;
import java.util.ArrayList;
import java.util.List;

/** Gathers the rounds behind one row of a latency table. */
final class LatencyRow {
    /** A job whose wake-up is lost waits for about a second. No healthy pause comes near a quarter of that. */
    private static final int WAITED_FOR_POLL_MILLIS = 250;

    private final String name;
    private final List<Latencies> rounds = new ArrayList<>();
    private long errors;

    LatencyRow(String name) {
        this.name = name;
    }

    static Table table(LatencyRow... rows) {
        Table table = new Table("Contender", "p50, ms", "p99, ms", "Longest, ms", "Samples", "Errors");
        for (LatencyRow row : rows) {
            table.row(
                    row.name,
                    Numbers.figure(row.percentile(50)),
                    Numbers.figure(row.percentile(99)),
                    Numbers.value(row.percentile(100).highest()),
                    Numbers.count(row.rounds.stream()
                            .mapToLong(round -> round.millis().size())
                            .sum()),
                    Numbers.count(row.errors));
        }
        return table;
    }

    String name() {
        return name;
    }

    /** Keeps only the errors of a warm-up. */
    void addWarmUp(Latencies latencies) {
        errors += latencies.errors();
    }

    void addRound(Latencies latencies) {
        errors += latencies.errors();
        rounds.add(latencies);
    }

    Figure percentile(int percent) {
        return Figure.of(rounds, round -> round.percentile(percent));
    }

    /** Judges whether a wake-up started every job. */
    Target noneWaitedForThePoll(String jobs) {
        long late = rounds.stream()
                .mapToLong(round -> round.countAbove(WAITED_FOR_POLL_MILLIS))
                .sum();
        return new Target(
                jobs + " that waited for over " + WAITED_FOR_POLL_MILLIS + " ms, as for a poll",
                "0",
                Numbers.count(late),
                Verdict.of(late == 0));
    }

    long errors() {
        return errors;
    }
}
