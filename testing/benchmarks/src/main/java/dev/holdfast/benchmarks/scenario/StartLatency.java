package dev.holdfast.benchmarks.scenario;

import static dev.holdfast.benchmarks.report.Target.Unit.MILLIS;
import static dev.holdfast.benchmarks.report.Target.Unit.TIMES;

import dev.holdfast.benchmarks.contender.QueueContender;
import dev.holdfast.benchmarks.measure.Arrivals;
import dev.holdfast.benchmarks.measure.Latencies;
import dev.holdfast.benchmarks.measure.RunSize;
import dev.holdfast.benchmarks.report.Section;
import dev.holdfast.benchmarks.report.Target;
import java.util.List;
import java.util.Random;
import java.util.function.IntSupplier;

/** The scenarios that time how soon an idle worker starts a job that has fallen due. */
final class StartLatency {
    /** Slow enough that the worker is idle again before each arrival. */
    private static final int PER_SECOND = 200;

    /** Fast enough to get the path compiled within the warm-up. */
    private static final int WARM_UP_PER_SECOND = 2_000;

    private static final int SHORTEST_DELAY_MILLIS = 20;
    private static final int LONGEST_DELAY_MILLIS = 300;

    /** A row for each contender, in their order. */
    private final List<LatencyRow> rows;

    private StartLatency(Rig rig, List<QueueContender> contenders, IntSupplier delayMillis)
            throws InterruptedException {
        RunSize effort = rig.effort();
        rows = contenders.stream().map(each -> new LatencyRow(each.name())).toList();

        Arrivals warmUp = Arrivals.of(WARM_UP_PER_SECOND, effort.warmUp(), delayMillis);
        for (int i = 0; i < rows.size(); i++) {
            rows.get(i).addWarmUp(deliver(rig, contenders.get(i), warmUp));
        }
        for (int round = 0; round < effort.rounds(); round++) {
            Arrivals arrivals = Arrivals.of(PER_SECOND, effort.latencyRound(), delayMillis);
            for (int i = 0; i < rows.size(); i++) {
                rows.get(i).addRound(deliver(rig, contenders.get(i), arrivals));
            }
        }
    }

    static Section startLatency(Rig rig) throws InterruptedException {
        StartLatency measured = new StartLatency(rig, rig.everyQueue(), () -> 0);
        LatencyRow bullMq = measured.rows.get(1);
        LatencyRow beeQueue = measured.rows.get(2);
        return measured.section(
                "Enqueue to start",
                measured.soonerThan(bullMq, 50),
                measured.soonerThan(bullMq, 99),
                measured.soonerThan(beeQueue, 50),
                measured.soonerThan(beeQueue, 99));
    }

    static Section delayLateness(Rig rig) throws InterruptedException {
        // The delays vary, so a new job is often due sooner than the one that the worker is waiting for.
        Random random = new Random(1);
        StartLatency measured = new StartLatency(
                rig,
                List.of(rig.holdfast(), rig.bullMq()),
                () -> random.nextInt(SHORTEST_DELAY_MILLIS, LONGEST_DELAY_MILLIS));
        return measured.section(
                "Lateness of delayed jobs",
                Target.atMost(
                        "Lateness of a delayed job, p50",
                        10,
                        MILLIS,
                        measured.holdfast().percentile(50).median()),
                Target.atMost(
                        "Lateness of a delayed job, p99",
                        50,
                        MILLIS,
                        measured.holdfast().percentile(99).median()));
    }

    private static Latencies deliver(Rig rig, QueueContender contender, Arrivals arrivals) throws InterruptedException {
        rig.redis().flush();
        return contender.deliver(arrivals);
    }

    private LatencyRow holdfast() {
        return rows.get(0);
    }

    private Target soonerThan(LatencyRow peer, int percent) {
        double ratio = holdfast().percentile(percent).over(peer.percentile(percent));
        return Target.below("Enqueue to start, p" + percent + ", against " + peer.name(), 1, TIMES, ratio);
    }

    private Section section(String title, Target... targets) {
        return new Section(
                title + ", at " + PER_SECOND + " jobs a second",
                LatencyRow.table(rows.toArray(LatencyRow[]::new)),
                List.of(targets),
                rows.stream().mapToLong(LatencyRow::errors).sum());
    }
}
