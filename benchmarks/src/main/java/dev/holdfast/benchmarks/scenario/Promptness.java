package dev.holdfast.benchmarks.scenario;

import static dev.holdfast.benchmarks.report.Target.Unit.MILLIS;
import static dev.holdfast.benchmarks.report.Target.Unit.TIMES;

import dev.holdfast.benchmarks.contender.QueueContender;
import dev.holdfast.benchmarks.measure.Arrivals;
import dev.holdfast.benchmarks.measure.Effort;
import dev.holdfast.benchmarks.measure.Latencies;
import dev.holdfast.benchmarks.report.Section;
import dev.holdfast.benchmarks.report.Target;
import java.util.List;
import java.util.Random;
import java.util.function.IntSupplier;

/** The scenarios that time how soon an idle worker starts a job that has fallen due. */
final class Promptness {
    /** Slow enough that the worker is idle again before each arrival. */
    private static final int PER_SECOND = 200;

    /** Fast enough to get the path compiled within the warm-up. */
    private static final int WARM_UP_PER_SECOND = 2_000;

    private static final int SHORTEST_DELAY_MILLIS = 20;
    private static final int LONGEST_DELAY_MILLIS = 300;

    private final LatencyRow holdfast;
    private final LatencyRow bullMq;

    private Promptness(Rig rig, IntSupplier delayMillis) throws InterruptedException {
        Effort effort = rig.effort();
        holdfast = new LatencyRow(rig.holdfast().name());
        bullMq = new LatencyRow(rig.bullMq().name());

        Arrivals warmUp = Arrivals.of(WARM_UP_PER_SECOND, effort.warmUp(), delayMillis);
        holdfast.addWarmUp(deliver(rig, rig.holdfast(), warmUp));
        bullMq.addWarmUp(deliver(rig, rig.bullMq(), warmUp));
        for (int round = 0; round < effort.rounds(); round++) {
            Arrivals arrivals = Arrivals.of(PER_SECOND, effort.latencyRound(), delayMillis);
            holdfast.addRound(deliver(rig, rig.holdfast(), arrivals));
            bullMq.addRound(deliver(rig, rig.bullMq(), arrivals));
        }
    }

    static Section startLatency(Rig rig) throws InterruptedException {
        Promptness measured = new Promptness(rig, () -> 0);
        double ratio = measured.holdfast.percentile(50).over(measured.bullMq.percentile(50));
        return measured.section(
                "Enqueue to start", Target.atMost("Enqueue to start, p50, against BullMQ", 1, TIMES, ratio));
    }

    static Section delayLateness(Rig rig) throws InterruptedException {
        // The delays vary, so a new job is often due sooner than the one that the worker is waiting for.
        Random random = new Random(1);
        Promptness measured = new Promptness(rig, () -> random.nextInt(SHORTEST_DELAY_MILLIS, LONGEST_DELAY_MILLIS));
        return measured.section(
                "Lateness of delayed jobs",
                Target.atMost(
                        "Lateness of a delayed job, p50",
                        10,
                        MILLIS,
                        measured.holdfast.percentile(50).median()),
                Target.atMost(
                        "Lateness of a delayed job, p99",
                        50,
                        MILLIS,
                        measured.holdfast.percentile(99).median()));
    }

    private static Latencies deliver(Rig rig, QueueContender contender, Arrivals arrivals) throws InterruptedException {
        rig.redis().flush();
        return contender.deliver(arrivals);
    }

    private Section section(String title, Target... targets) {
        return new Section(
                title + ", at " + PER_SECOND + " jobs a second",
                LatencyRow.table(holdfast, bullMq),
                List.of(targets),
                holdfast.errors() + bullMq.errors());
    }
}
