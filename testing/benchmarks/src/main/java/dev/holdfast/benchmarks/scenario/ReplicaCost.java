package dev.holdfast.benchmarks.scenario;

import static dev.holdfast.benchmarks.contender.QueueContender.SINGLE_CALLERS;
import static dev.holdfast.benchmarks.report.Target.Unit.PERCENT;

import dev.holdfast.benchmarks.contender.HoldfastQueue;
import dev.holdfast.benchmarks.measure.Candidate;
import dev.holdfast.benchmarks.measure.CandidateResult;
import dev.holdfast.benchmarks.measure.Comparison;
import dev.holdfast.benchmarks.measure.RedisProbe;
import dev.holdfast.benchmarks.measure.TunedSetting;
import dev.holdfast.benchmarks.report.Section;
import dev.holdfast.benchmarks.report.Target;
import dev.holdfast.server.LocalServer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Compares enqueues on default settings with those that wait for nothing, with no replica and with one. */
final class ReplicaCost {
    private final Comparison race;
    private final HoldfastQueue queue;
    private final List<CandidateResult> standings = new ArrayList<>();
    private final List<Target> targets = new ArrayList<>();

    private ReplicaCost(Comparison race, HoldfastQueue queue) {
        this.race = race;
        this.queue = queue;
    }

    /** It has a server of its own, since one that has had a replica goes on keeping a backlog for it. */
    static Section run(Rig rig) throws InterruptedException {
        try (LocalServer primary = LocalServer.start("--repl-diskless-sync-delay", "0");
                RedisProbe probe = new RedisProbe(primary.url())) {
            ReplicaCost cost = new ReplicaCost(new Comparison(probe, rig.effort()), new HoldfastQueue(primary.url()));
            cost.compareAll("no replica");
            try (LocalServer replica =
                    LocalServer.start("--replicaof", "127.0.0.1", Integer.toString(primary.port()))) {
                probe.awaitReplica();
                cost.compareAll("one replica");
            }
            return Throughput.section("Waiting for replicas", cost.standings, cost.targets.toArray(Target[]::new));
        }
    }

    private void compareAll(String replicas) throws InterruptedException {
        compare("One caller, " + replicas, 1, side -> side::enqueueSingly);
        compare(SINGLE_CALLERS + " callers, " + replicas, SINGLE_CALLERS, side -> side::enqueueSingly);
        compare("Bulk, " + replicas, 1, side -> side::enqueueInBulk);
    }

    private void compare(String name, int callers, Function<HoldfastQueue, Candidate.Run> run)
            throws InterruptedException {
        TunedSetting dial = TunedSetting.of("callers", callers);
        List<CandidateResult> pair = race.run(
                new Candidate(name + ", default", dial, run.apply(queue)),
                new Candidate(name + ", none()", dial, run.apply(queue.withoutDurability())));
        standings.addAll(pair);
        double percent = 100 * pair.get(0).rate().over(pair.get(1).rate());
        targets.add(Target.reported(name + ": enqueues on default settings, against none()", PERCENT, percent));
    }
}
