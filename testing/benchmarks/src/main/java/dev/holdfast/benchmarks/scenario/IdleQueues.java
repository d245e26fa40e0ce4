package dev.holdfast.benchmarks.scenario;

import static dev.holdfast.benchmarks.report.Target.Unit.PERCENT;
import static dev.holdfast.benchmarks.report.Target.Unit.PLAIN;
import static dev.holdfast.benchmarks.report.Target.Unit.TIMES;

import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.benchmarks.contender.CrowdedWorker;
import dev.holdfast.benchmarks.measure.Arrivals;
import dev.holdfast.benchmarks.measure.CandidateResult;
import dev.holdfast.benchmarks.report.Numbers;
import dev.holdfast.benchmarks.report.Section;
import dev.holdfast.benchmarks.report.Target;
import dev.holdfast.testsupport.FaultProxy;
import java.time.Duration;
import java.util.List;

/** The scenarios that measure what many idle queues cost the worker that serves them. */
final class IdleQueues {
    private static final int QUEUES = 2_000;

    /** Each run pays for a worker's start, so the warm-up does not begin with tiny ones. */
    private static final int FEWEST_JOBS = 20_000;

    private static final int SETTLE_MILLIS = 3_000;
    private static final int COUNT_MILLIS = 20_000;
    private static final int PER_SECOND = 200;

    private record Idle(LatencyRow row, double requestsPerSecond) {}

    private IdleQueues() {}

    static Section besideABusyOne(Rig rig) throws InterruptedException {
        int queues = rig.effort().scale(QUEUES);
        int jobs = rig.effort().scale(FEWEST_JOBS);
        String url = rig.server().url();
        Duration settle = rig.effort().sweepStep();
        String beside = "beside " + Numbers.count(queues) + " idle queues";
        // The cheaper side goes first, and so gets the shared code compiled.
        List<CandidateResult> standings = rig.race()
                .run(
                        CrowdedWorker.draining("Holdfast, one queue", url, 0, settle)
                                .withFewestJobs(jobs),
                        CrowdedWorker.draining("Holdfast, " + beside, url, queues, settle)
                                .withFewestJobs(jobs));
        double percent = 100 * Throughput.ratio(standings.get(1), standings.get(0));
        return Throughput.section(
                "Drain " + beside,
                standings,
                Target.atLeast("Drain " + beside + ", share of the rate alone", 80, PERCENT, percent));
    }

    /** Timers decide the count, so it has one round. The worker with one queue is there for its latency alone. */
    static Section allIdle(Rig rig) throws InterruptedException {
        int queues = rig.effort().scale(QUEUES);
        String many = Numbers.count(queues) + " idle queues";
        Idle alone = idle(rig, "Holdfast, one queue", 0, 0);
        Idle crowded = idle(rig, "Holdfast, with " + many, queues, rig.effort().scale(COUNT_MILLIS));
        return new Section(
                "A worker with " + many,
                LatencyRow.table(alone.row(), crowded.row()),
                List.of(
                        Target.below(
                                "Requests a second from a worker with " + many,
                                200,
                                PLAIN,
                                crowded.requestsPerSecond()),
                        crowded.row().noneWaitedForThePoll("Jobs on idle queues"),
                        Target.reported(
                                "Enqueue to start on an idle queue, p50, against one queue",
                                TIMES,
                                crowded.row().percentile(50).over(alone.row().percentile(50)))),
                alone.row().errors() + crowded.row().errors());
    }

    /** Counts the worker's requests on the wire, and then times the jobs that end its idleness. */
    private static Idle idle(Rig rig, String name, int idleQueues, int countMillis) throws InterruptedException {
        LatencyRow row = new LatencyRow(name);
        rig.redis().flush();
        try (FaultProxy proxy = FaultProxy.to(rig.server().port());
                Holdfast producer = Holdfast.connect(rig.server().url())) {
            List<JobQueue<String>> queues = CrowdedWorker.queues(producer, idleQueues);
            try (CrowdedWorker worker = new CrowdedWorker(proxy.url(), idleQueues)) {
                row.addWarmUp(worker.deliver(queues, StartLatency.warmUp(rig, () -> 0)));
                Thread.sleep(rig.effort().scale(SETTLE_MILLIS));
                long before = proxy.requestCount();
                Thread.sleep(countMillis);
                long requests = proxy.requestCount() - before;
                row.addRound(worker.deliver(
                        queues, Arrivals.allTimed(PER_SECOND, rig.effort().latencyRound())));
                return new Idle(row, requests * 1e3 / Math.max(1, countMillis));
            }
        }
    }
}
