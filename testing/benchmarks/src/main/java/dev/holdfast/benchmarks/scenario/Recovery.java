package dev.holdfast.benchmarks.scenario;

import static dev.holdfast.benchmarks.report.Target.Unit.MILLIS;
import static dev.holdfast.benchmarks.report.Target.Unit.PLAIN;
import static dev.holdfast.benchmarks.report.Target.Unit.TIMES;

import dev.holdfast.benchmarks.contender.HoldfastGroup.Delivery;
import dev.holdfast.benchmarks.measure.Arrivals;
import dev.holdfast.benchmarks.measure.Figure;
import dev.holdfast.benchmarks.measure.RecoveryWatch.Progress;
import dev.holdfast.benchmarks.measure.RunSize;
import dev.holdfast.benchmarks.report.Numbers;
import dev.holdfast.benchmarks.report.Section;
import dev.holdfast.benchmarks.report.Target;
import dev.holdfast.benchmarks.report.Target.Verdict;
import java.util.ArrayList;
import java.util.List;

/** Whether new entries stay prompt while a group works off a long pending list. */
final class Recovery {
    private static final int ABANDONED = 200_000;
    private static final int PER_SECOND = 500;
    private static final int WARM_UP_PER_SECOND = 2_000;

    /** With a longer pause, in any round, too many samples were taken while recovery was not at work. */
    private static final int LONGEST_PAUSE_MILLIS = 250;

    private Recovery() {}

    static Section run(Rig rig) throws InterruptedException {
        RunSize effort = rig.effort();
        int abandoned = effort.scale(ABANDONED);
        LatencyRow calm = new LatencyRow("Holdfast, nothing pending");
        LatencyRow recovering = new LatencyRow("Holdfast, recovering " + Numbers.count(abandoned));
        List<Progress> progress = new ArrayList<>();

        Arrivals warmUp = Arrivals.of(WARM_UP_PER_SECOND, effort.warmUp(), () -> 0);
        recovering.addWarmUp(deliver(rig, warmUp, abandoned).latencies());
        Arrivals arrivals = Arrivals.of(PER_SECOND, effort.latencyRound(), () -> 0);
        for (int round = 0; round < effort.rounds(); round++) {
            calm.addRound(deliver(rig, arrivals, 0).latencies());
            Delivery delivery = deliver(rig, arrivals, abandoned);
            recovering.addRound(delivery.latencies());
            progress.add(delivery.recovery());
        }

        Target latency = latencyTarget(calm.percentile(99), recovering.percentile(99));
        double rate = Figure.of(progress, Progress::perSecond).median();
        double pause = Figure.of(progress, Progress::longestPauseMillis).highest();
        Target atWork = Target.atMost("Longest pause in recovery meanwhile", LONGEST_PAUSE_MILLIS, MILLIS, pause);
        return new Section(
                "New entries during recovery, at " + PER_SECOND + " a second",
                LatencyRow.table(calm, recovering),
                List.of(
                        atWork.verdict() == Verdict.MET && rate > 0 ? latency : latency.invalid(),
                        atWork,
                        Target.reported("Entries recovered a second meanwhile", PLAIN, rate)),
                calm.errors() + recovering.errors());
    }

    private static Delivery deliver(Rig rig, Arrivals arrivals, int abandoned) throws InterruptedException {
        rig.redis().flush();
        return rig.holdfastGroup().deliver(arrivals, abandoned);
    }

    private static Target latencyTarget(Figure calm, Figure recovering) {
        double ratio = recovering.over(calm);
        double more = recovering.median() - calm.median();
        return new Target(
                "p99 of new entries during recovery, against none",
                "at most 2x, or 5 ms more",
                TIMES.show(ratio) + ", " + MILLIS.show(more) + " more",
                Verdict.of(ratio <= 2 || more <= 5));
    }
}
