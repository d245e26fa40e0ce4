package dev.holdfast.benchmarks.scenario;

import static dev.holdfast.benchmarks.report.Target.Unit.TIMES;

import dev.holdfast.benchmarks.contender.HoldfastQueue;
import dev.holdfast.benchmarks.contender.NodePeer;
import dev.holdfast.benchmarks.measure.Candidate;
import dev.holdfast.benchmarks.measure.CandidateResult;
import dev.holdfast.benchmarks.measure.Comparison;
import dev.holdfast.benchmarks.measure.RedisProbe;
import dev.holdfast.benchmarks.measure.TunedSetting;
import dev.holdfast.benchmarks.measure.Workload;
import dev.holdfast.benchmarks.report.Section;
import dev.holdfast.benchmarks.report.Target;
import dev.holdfast.server.LocalServer;
import dev.holdfast.testsupport.FaultProxy;
import java.util.List;

/** Holdfast and BullMQ away from the best case. These have no targets: they are there to show a cliff. */
final class Conditions {
    private static final int QUEUES = 200;

    /** With only a few jobs in each queue, a run would measure nothing but the worker's start. */
    private static final int FEWEST_JOBS_IN_MANY_QUEUES = 30_000;

    /** The first run must fit in memory, however large a job is. */
    private static final int FEWEST_LARGE_JOBS = 20;

    private Conditions() {}

    static Section largePayloads(Rig rig) throws InterruptedException {
        return payloads(rig, "10 KiB", 10 << 10, TunedSetting.of("concurrency", 16, 64, 256, 1_024));
    }

    static Section hugePayloads(Rig rig) throws InterruptedException {
        return payloads(rig, "1 MiB", 1 << 20, TunedSetting.of("concurrency", 4, 16, 64));
    }

    static Section producingAndConsuming(Rig rig) throws InterruptedException {
        HoldfastQueue holdfast = rig.holdfast();
        NodePeer bullMq = rig.bullMq();
        TunedSetting concurrency = TunedSetting.of("concurrency", 16, 64, 256);
        return compare(
                rig,
                "Producing and consuming at once",
                new Candidate(holdfast.name(), concurrency, holdfast::produceAndConsume),
                new Candidate(bullMq.name(), concurrency, bullMq::produceAndConsume));
    }

    static Section appendOnlyFile(Rig rig) throws InterruptedException {
        try (LocalServer server = LocalServer.start("--appendonly", "yes", "--appendfsync", "everysec");
                RedisProbe redis = new RedisProbe(server.url())) {
            return compare(
                    new Comparison(redis, rig.effort().halved()),
                    "Drain with appendfsync everysec",
                    new HoldfastQueue(server.url()).draining(),
                    NodePeer.bullMq(rig.node(), server.port(), Workload.PLAIN).draining());
        }
    }

    static Section distantServer(Rig rig) throws InterruptedException {
        try (FaultProxy proxy = rig.distantLink()) {
            return compare(
                    rig,
                    "Drain with 1 ms added to each round trip",
                    new HoldfastQueue(proxy.url()).draining(),
                    NodePeer.bullMq(rig.node(), proxy.port(), Workload.PLAIN).draining());
        }
    }

    static Section manyQueues(Rig rig) throws InterruptedException {
        Workload workload = Workload.PLAIN.withQueues(rig.effort().scale(QUEUES));
        TunedSetting concurrency = TunedSetting.of("concurrency", 2_000);
        int jobs = rig.effort().scale(FEWEST_JOBS_IN_MANY_QUEUES);
        return compare(
                rig,
                "Drain of " + workload.queues() + " queues in one worker",
                rig.holdfast(workload).draining(concurrency).withFewestJobs(jobs),
                rig.bullMq(workload).draining(concurrency).withFewestJobs(jobs));
    }

    private static Section payloads(Rig rig, String size, int bytes, TunedSetting concurrency)
            throws InterruptedException {
        Workload workload = Workload.PLAIN.withPayloadBytes(bytes);
        return compare(
                rig,
                "Drain with payloads of " + size,
                rig.holdfast(workload).draining(concurrency).withFewestJobs(FEWEST_LARGE_JOBS),
                rig.bullMq(workload).draining(concurrency).withFewestJobs(FEWEST_LARGE_JOBS));
    }

    private static Section compare(Rig rig, String title, Candidate holdfast, Candidate bullMq)
            throws InterruptedException {
        return compare(new Comparison(rig.redis(), rig.effort().halved()), title, holdfast, bullMq);
    }

    private static Section compare(Comparison race, String title, Candidate holdfast, Candidate bullMq)
            throws InterruptedException {
        List<CandidateResult> standings = race.run(holdfast, bullMq);
        double ratio = standings.get(0).rate().over(standings.get(1).rate());
        return Throughput.section(title, standings, Target.reported(title + ", against BullMQ", TIMES, ratio));
    }
}
