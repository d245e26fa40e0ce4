package dev.holdfast.benchmarks.scenario;

import static dev.holdfast.benchmarks.contender.QueueContender.BULK_SIZE;
import static dev.holdfast.benchmarks.contender.QueueContender.DEFAULT_CONCURRENCY;
import static dev.holdfast.benchmarks.report.Target.Unit.PERCENT;
import static dev.holdfast.benchmarks.report.Target.Unit.TIMES;

import dev.holdfast.benchmarks.contender.BullMq;
import dev.holdfast.benchmarks.contender.HoldfastQueue;
import dev.holdfast.benchmarks.measure.Dial;
import dev.holdfast.benchmarks.measure.Entrant;
import dev.holdfast.benchmarks.measure.Standing;
import dev.holdfast.benchmarks.report.Numbers;
import dev.holdfast.benchmarks.report.Section;
import dev.holdfast.benchmarks.report.Table;
import dev.holdfast.benchmarks.report.Target;
import dev.holdfast.benchmarks.report.Target.Verdict;
import java.util.List;

/** The scenarios that compare jobs per second. */
final class Throughput {
    private static final int PRIORITIES = 10;
    private static final int ORDER_KEYS = 10_000;
    private static final int MEASURED_CONCURRENCY = 2_048;
    private static final int SINGLE_CALLERS = 64;

    private Throughput() {}

    static Section drain(Rig rig) throws InterruptedException {
        HoldfastQueue holdfast = rig.holdfast();
        BullMq bullMq = rig.bullMq();
        Dial fixed = Dial.of("concurrency", DEFAULT_CONCURRENCY);
        List<Standing> standings = rig.race()
                .run(
                        holdfast.draining(0),
                        bullMq.draining(0),
                        rig.stream().floor(),
                        new Entrant(
                                "Holdfast, default settings",
                                fixed,
                                jobs -> holdfast.fill(jobs, 0),
                                (jobs, unused) -> holdfast.drainOnDefaults(jobs)),
                        new Entrant("BullMQ, same concurrency", fixed, jobs -> bullMq.fill(jobs, 0), bullMq::drain));
        Standing best = standings.get(0);
        Standing floor = standings.get(2);
        return section(
                "Drain",
                standings,
                Target.atLeast("Drain, against BullMQ", 10, TIMES, ratio(best, standings.get(1))),
                Target.atLeast("Drain, share of the floor", 50, PERCENT, 100 * ratio(best, floor)),
                Target.reported(
                        "Drain on default settings, against BullMQ", TIMES, ratio(standings.get(3), standings.get(4))),
                Target.reported(
                        "Redis CPU for a job, against the floor",
                        TIMES,
                        best.redisMicros().over(floor.redisMicros())));
    }

    static Section prioritisedDrain(Rig rig) throws InterruptedException {
        List<Standing> standings =
                rig.race().run(rig.holdfast().draining(PRIORITIES), rig.bullMq().draining(PRIORITIES));
        return againstBullMq("Drain with " + PRIORITIES + " priorities", standings, 8);
    }

    /** BullMQ's open version has no order keys, so it drains plain jobs. */
    static Section orderedDrain(Rig rig) throws InterruptedException {
        List<Standing> standings = rig.race()
                .run(rig.holdfast().drainingInOrder(ORDER_KEYS), rig.bullMq().draining(0));
        return againstBullMq("Drain over " + Numbers.count(ORDER_KEYS) + " order keys", standings, 4);
    }

    /** Both sides have one concurrency, since a sweep's luck would outweigh the difference that is sought. */
    static Section measuredDrain(Rig rig) throws InterruptedException {
        HoldfastQueue holdfast = rig.holdfast();
        Dial fixed = Dial.of("concurrency", MEASURED_CONCURRENCY);
        List<Standing> standings = rig.race()
                .run(
                        new Entrant(
                                "Holdfast with metrics",
                                fixed,
                                jobs -> holdfast.fill(jobs, 0),
                                holdfast::drainWithMetrics),
                        new Entrant(holdfast.name(), fixed, jobs -> holdfast.fill(jobs, 0), holdfast::drain));
        double percent = 100 * ratio(standings.get(0), standings.get(1));
        return section(
                "Drain with metrics",
                standings,
                Target.atLeast("Drain with metrics, against without", 90, PERCENT, percent));
    }

    static Section bulkEnqueue(Rig rig) throws InterruptedException {
        Dial callers = Dial.of("callers", 1, 2, 4);
        List<Standing> standings = rig.race()
                .run(
                        new Entrant(rig.holdfast().name(), callers, rig.holdfast()::enqueueInBulk),
                        new Entrant(rig.bullMq().name(), callers, rig.bullMq()::enqueueInBulk));
        return againstBullMq("Bulk enqueue, " + Numbers.count(BULK_SIZE) + " a call", standings, 10);
    }

    static Section singleEnqueues(Rig rig) throws InterruptedException {
        Dial callers = Dial.of("callers", SINGLE_CALLERS);
        List<Standing> standings = rig.race()
                .run(
                        new Entrant(rig.holdfast().name(), callers, rig.holdfast()::enqueueSingly),
                        new Entrant(rig.bullMq().name(), callers, rig.bullMq()::enqueueSingly));
        return againstBullMq("Single enqueues", standings, 2);
    }

    static Section groupDrain(Rig rig) throws InterruptedException {
        List<Standing> standings = rig.race()
                .run(
                        rig.holdfastGroup().draining(),
                        rig.spring().draining(),
                        rig.stream().floor());
        double timesSpring = ratio(standings.get(0), standings.get(1));
        double percentOfFloor = 100 * ratio(standings.get(0), standings.get(2));
        return section(
                "Group drain",
                standings,
                new Target(
                        "Group drain, against Spring and the floor",
                        "at least 3x, or 70%",
                        TIMES.show(timesSpring) + ", " + PERCENT.show(percentOfFloor),
                        Verdict.of(timesSpring >= 3 || percentOfFloor >= 70)));
    }

    private static Section againstBullMq(String title, List<Standing> standings, double goal) {
        double ratio = ratio(standings.get(0), standings.get(1));
        return section(title, standings, Target.atLeast(title + ", against BullMQ", goal, TIMES, ratio));
    }

    private static double ratio(Standing ours, Standing theirs) {
        return ours.rate().over(theirs.rate());
    }

    static Section section(String title, List<Standing> standings, Target... targets) {
        Table table = new Table("Contender", "Setting", "Jobs/s", "Redis CPU, us/job", "Jobs", "Errors");
        for (Standing standing : standings) {
            table.row(
                    standing.entrant().name(),
                    standing.entrant().dial().name() + " " + Numbers.count(standing.setting()),
                    Numbers.figure(standing.rate()),
                    Numbers.figure(standing.redisMicros()),
                    Numbers.count(standing.jobs()),
                    Numbers.count(standing.errors()));
        }
        return new Section(
                title,
                table,
                List.of(targets),
                standings.stream().mapToLong(Standing::errors).sum());
    }
}
