package dev.holdfast.benchmarks.scenario;

import static dev.holdfast.benchmarks.contender.QueueContender.DEFAULT_CONCURRENCY;
import static dev.holdfast.benchmarks.contender.QueueContender.DEFAULT_SLOTS;
import static dev.holdfast.benchmarks.report.Target.Unit.PERCENT;
import static dev.holdfast.benchmarks.report.Target.Unit.TIMES;
import static dev.holdfast.benchmarks.scenario.Throughput.WARM_UP_JOBS;
import static dev.holdfast.benchmarks.scenario.Throughput.ratio;
import static dev.holdfast.benchmarks.scenario.Throughput.section;

import dev.holdfast.benchmarks.contender.HoldfastQueue;
import dev.holdfast.benchmarks.contender.NoQueue;
import dev.holdfast.benchmarks.contender.QueueContender;
import dev.holdfast.benchmarks.measure.Candidate;
import dev.holdfast.benchmarks.measure.CandidateResult;
import dev.holdfast.benchmarks.measure.TunedSetting;
import dev.holdfast.benchmarks.measure.Workload;
import dev.holdfast.benchmarks.report.Chart;
import dev.holdfast.benchmarks.report.Chart.Style;
import dev.holdfast.benchmarks.report.Section;
import dev.holdfast.benchmarks.report.Target;
import dev.holdfast.testsupport.FaultProxy;
import java.util.ArrayList;
import java.util.List;

/** The scenarios that drain plain jobs from one queue, with the default number of slots, with one, and with the best. */
final class Drains {
    private static final int HANDLER_MILLIS = 1;

    /** The goals of a tuned drain count on virtual threads. */
    private static final int JDK_OF_TUNED_GOALS = 25;

    private Drains() {}

    /** The headline figures and the chart. The shorter scenarios below hold the goals against BullMQ. */
    static Section everyQueue(Rig rig) throws InterruptedException {
        List<CandidateResult> standings = rig.race()
                .warmedUpOver(WARM_UP_JOBS)
                .run(
                        rig.holdfast().drainingOnDefaults(),
                        bullMqAtDefault(rig),
                        atItsBest(rig.holdfast()),
                        atItsBest(rig.bullMq()),
                        atItsBest(rig.beeQueue()),
                        atItsBest(rig.redisson()),
                        atItsBest(rig.rqueue()),
                        atItsBest(rig.spring()),
                        rig.stream().floor());
        CandidateResult tuned = standings.get(2);
        // Spring's listener does not count here: it leaves the entries of a crashed consumer pending for ever.
        double timesJvmPeer = Math.min(ratio(tuned, standings.get(5)), ratio(tuned, standings.get(6)));
        return section(
                        "Drain",
                        standings,
                        Target.reported(
                                "Every queue: default settings, against BullMQ at the same concurrency",
                                TIMES,
                                ratio(standings.get(0), standings.get(1))),
                        Target.reported(
                                "Every queue: tuned, against BullMQ tuned", TIMES, ratio(tuned, standings.get(3))),
                        tunedGoal(Target.atLeast(
                                "Every queue: tuned, against the best JVM peer that recovers from a crash",
                                20,
                                TIMES,
                                timesJvmPeer)))
                .with(chart(rig, standings));
    }

    static Section onDefaults(Rig rig) throws InterruptedException {
        HoldfastQueue holdfast = rig.holdfast();
        return againstBullMq(
                "Drain on default settings",
                8,
                rig.race()
                        .run(
                                holdfast.drainingOnDefaults(),
                                holdfast.withoutClaimingAhead().drainingOnDefaults(),
                                bullMqAtDefault(rig)));
    }

    static Section oneSlot(Rig rig) throws InterruptedException {
        HoldfastQueue holdfast = rig.holdfast();
        TunedSetting one = TunedSetting.of("concurrency", 1);
        return againstBullMq(
                "Drain at concurrency 1",
                10,
                rig.race()
                        .run(
                                holdfast.draining(one),
                                holdfast.withoutClaimingAhead().draining(one),
                                rig.bullMq().draining(one)));
    }

    static Section waitingHandlers(Rig rig) throws InterruptedException {
        Workload workload = Workload.PLAIN.withHandlerMillis(HANDLER_MILLIS);
        try (FaultProxy link = rig.distantLink()) {
            HoldfastQueue near = rig.holdfast(workload);
            HoldfastQueue far = new HoldfastQueue(link.url(), workload);
            List<CandidateResult> standings = rig.race()
                    .run(
                            NoQueue.sleeping(HANDLER_MILLIS),
                            near.drainingOnDefaults(),
                            overTheLink(far, near),
                            near.withoutClaimingAhead().drainingOnDefaults(),
                            overTheLink(far.withoutClaimingAhead(), near));
            List<Double> percents = standings.stream()
                    .map(each -> 100 * ratio(each, standings.get(0)))
                    .toList();
            String title = "Handlers that wait " + HANDLER_MILLIS + " ms";
            String share = title + ", share of the rate with no queue";
            return section(
                    title,
                    standings,
                    Target.atLeast(share, 85, PERCENT, percents.get(1)),
                    Target.atLeast(share + ", over the link", 75, PERCENT, percents.get(2)),
                    Target.reported(share + ", with claimAhead(false)", PERCENT, percents.get(3)),
                    Target.reported(share + ", with claimAhead(false) over the link", PERCENT, percents.get(4)));
        }
    }

    static Section tuned(Rig rig) throws InterruptedException {
        List<CandidateResult> standings = rig.race()
                .run(
                        atItsBest(rig.holdfast()),
                        atItsBest(rig.bullMq()),
                        rig.stream().floor());
        CandidateResult best = standings.get(0);
        CandidateResult floor = standings.get(2);
        return section(
                "Drain when tuned",
                standings,
                tunedGoal(Target.atLeast("Tuned drain, against BullMQ", 18, TIMES, ratio(best, standings.get(1)))),
                tunedGoal(Target.atLeast("Tuned drain, share of the floor", 85, PERCENT, 100 * ratio(best, floor))),
                tunedGoal(Target.atMost(
                        "Tuned drain, Redis CPU for a job, against the floor",
                        1.6,
                        TIMES,
                        best.redisMicros().over(floor.redisMicros()))));
    }

    /** Takes the standings of Holdfast, of Holdfast without claiming ahead, and of BullMQ. */
    private static Section againstBullMq(String title, double goal, List<CandidateResult> standings) {
        CandidateResult bullMq = standings.get(2);
        return section(
                title,
                standings,
                Target.atLeast(title + ", against BullMQ", goal, TIMES, ratio(standings.get(0), bullMq)),
                Target.reported(
                        title + ", with claimAhead(false), against BullMQ", TIMES, ratio(standings.get(1), bullMq)));
    }

    private static Candidate bullMqAtDefault(Rig rig) {
        return rig.bullMq().draining(DEFAULT_SLOTS).named("BullMQ, concurrency " + DEFAULT_CONCURRENCY);
    }

    private static Candidate atItsBest(QueueContender contender) {
        return contender.draining().named(contender.name() + ", tuned");
    }

    /** The queue is filled directly, which is quicker. */
    private static Candidate overTheLink(HoldfastQueue far, HoldfastQueue near) {
        Candidate candidate = far.drainingOnDefaults();
        return candidate.preparedBy(near::fill).named(candidate.name() + ", over a link that adds 1 ms");
    }

    private static Target tunedGoal(Target target) {
        return Runtime.version().feature() >= JDK_OF_TUNED_GOALS ? target : target.withoutGoal();
    }

    private static Chart chart(Rig rig, List<CandidateResult> standings) {
        List<Chart.Bar> bars = new ArrayList<>();
        for (int row = 0; row < standings.size(); row++) {
            Style style = row == 0 ? Style.HEADLINE : row == 2 ? Style.TUNED : Style.PEER;
            bars.add(new Chart.Bar(
                    standings.get(row).entrant().name(), standings.get(row).rate(), style));
        }
        return new Chart(
                "Jobs a second through one worker",
                "100-byte jobs. Tuned means at the best concurrency. "
                        + rig.redis().version() + ", JDK "
                        + Runtime.version().feature() + ", "
                        + Runtime.getRuntime().availableProcessors() + " cores. "
                        + (rig.effort().quick() ? "A smoke run." : "Lines span the rounds."),
                bars);
    }
}
