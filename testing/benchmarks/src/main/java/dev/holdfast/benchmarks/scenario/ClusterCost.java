package dev.holdfast.benchmarks.scenario;

import static dev.holdfast.benchmarks.contender.QueueContender.DEFAULT_CONCURRENCY;
import static dev.holdfast.benchmarks.report.Target.Unit.TIMES;

import dev.holdfast.benchmarks.contender.HoldfastQueue;
import dev.holdfast.benchmarks.measure.Figure;
import dev.holdfast.benchmarks.measure.RedisProbe;
import dev.holdfast.benchmarks.report.Numbers;
import dev.holdfast.benchmarks.report.Section;
import dev.holdfast.benchmarks.report.Table;
import dev.holdfast.benchmarks.report.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Compares what a job costs each primary of a cluster with what it costs a single node. Jobs a second are not compared,
 * because all the nodes share this machine's cores.
 */
final class ClusterCost {
    private static final int PRIMARIES = 3;
    private static final int PARTITIONS = 12;
    private static final Load BUSY = new Load(2_048, 360_000);
    private static final Load LIGHT = new Load(DEFAULT_CONCURRENCY, 36_000);

    private record Load(int concurrency, int jobs) {}

    /** One node's part in one round. The times are microseconds of CPU for each job that the node held. */
    private record Cost(long jobs, double enqueue, double drain) {
        double total() {
            return enqueue + drain;
        }
    }

    private final Rig rig;
    private final ClusterRig cluster;
    private final Table table = new Table(
            "Node", "Concurrency", "Jobs a round", "Enqueue, us/job", "Drain, us/job", "Both, us/job", "Errors");
    private long errors;

    private ClusterCost(Rig rig, ClusterRig cluster) {
        this.rig = rig;
        this.cluster = cluster;
    }

    static Section run(Rig rig) throws InterruptedException {
        try (ClusterRig cluster = ClusterRig.start(PRIMARIES)) {
            return new ClusterCost(rig, cluster).measure();
        }
    }

    private Section measure() throws InterruptedException {
        Comparison busy = compare(BUSY);
        Comparison light = compare(LIGHT);
        String measure = "Redis CPU on the costliest primary, against one node: ";
        List<Target> targets = List.of(
                Target.atMost(measure + "a job", 1.5, TIMES, busy.worst(Cost::total)),
                Target.reported(measure + "its drain alone", TIMES, busy.worst(Cost::drain)),
                Target.reported(
                        measure + "a job at concurrency " + LIGHT.concurrency(), TIMES, light.worst(Cost::total)));
        return new Section(
                "Redis CPU on " + PRIMARIES + " primaries with " + PARTITIONS + " partitions", table, targets, errors);
    }

    private Comparison compare(Load load) throws InterruptedException {
        Side single = new Side(rig.holdfast(), 1, List.of(rig.redis()), load);
        Side spread = new Side(cluster.holdfast(), PARTITIONS, cluster.probes(), load);
        if (!rig.effort().quick()) {
            single.warmUp();
            spread.warmUp();
        }
        for (int round = 0; round < rig.effort().rounds(); round++) {
            single.runRound();
            spread.runRound();
        }
        single.addRow("Single node", 0);
        IntStream.range(0, PRIMARIES).forEach(node -> spread.addRow("Primary " + (node + 1), node));
        errors += single.sideErrors + spread.sideErrors;
        return new Comparison(single, spread);
    }

    private record Comparison(Side single, Side spread) {
        double worst(ToDoubleFunction<Cost> quantity) {
            return IntStream.range(0, PRIMARIES)
                    .mapToDouble(node -> spread.figure(node, quantity).over(single.figure(0, quantity)))
                    .max()
                    .orElseThrow();
        }
    }

    /** The single node or the cluster, under one load. */
    private final class Side {
        private final HoldfastQueue queue;
        private final int partitions;
        private final List<RedisProbe> nodes;
        private final Load load;
        private final List<List<Cost>> rounds = new ArrayList<>();
        private long sideErrors;

        Side(HoldfastQueue queue, int partitions, List<RedisProbe> nodes, Load load) {
            this.queue = queue;
            this.partitions = partitions;
            this.nodes = nodes;
            this.load = load;
        }

        void warmUp() throws InterruptedException {
            runRound();
            rounds.clear();
        }

        void runRound() throws InterruptedException {
            int jobs = rig.effort().scale(load.jobs());
            nodes.forEach(RedisProbe::flush);
            queue.partition(partitions);
            double[] empty = cpuMicros();
            queue.fill(jobs);
            double[] filled = cpuMicros();
            long[] held = nodes.stream().mapToLong(RedisProbe::jobs).toArray();
            sideErrors += queue.drain(jobs, load.concurrency()).errors();
            double[] drained = cpuMicros();
            rounds.add(IntStream.range(0, nodes.size())
                    .mapToObj(i ->
                            new Cost(held[i], (filled[i] - empty[i]) / held[i], (drained[i] - filled[i]) / held[i]))
                    .toList());
        }

        Figure figure(int node, ToDoubleFunction<Cost> quantity) {
            return Figure.of(rounds, round -> quantity.applyAsDouble(round.get(node)));
        }

        void addRow(String name, int node) {
            table.row(
                    name,
                    Numbers.count(load.concurrency()),
                    Numbers.figure(figure(node, Cost::jobs)),
                    Numbers.figure(figure(node, Cost::enqueue)),
                    Numbers.figure(figure(node, Cost::drain)),
                    Numbers.figure(figure(node, Cost::total)),
                    Numbers.count(sideErrors));
        }

        private double[] cpuMicros() {
            return nodes.stream().mapToDouble(node -> node.cpuSeconds() * 1e6).toArray();
        }
    }
}
