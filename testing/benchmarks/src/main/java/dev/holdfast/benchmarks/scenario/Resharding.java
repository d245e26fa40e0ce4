package dev.holdfast.benchmarks.scenario;

import static dev.holdfast.benchmarks.report.Target.Unit.MILLIS;

import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.benchmarks.contender.HoldfastQueue;
import dev.holdfast.benchmarks.measure.Figure;
import dev.holdfast.benchmarks.measure.Payloads;
import dev.holdfast.benchmarks.measure.RedisProbe;
import dev.holdfast.benchmarks.report.Numbers;
import dev.holdfast.benchmarks.report.Section;
import dev.holdfast.benchmarks.report.Table;
import dev.holdfast.benchmarks.report.Target;
import dev.holdfast.server.LocalCluster;
import dev.holdfast.server.LocalServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Measures how long a partition is out of service while its slot moves, by the number of jobs in it. */
final class Resharding {
    private static final List<Integer> SIZES = List.of(10_000, 100_000, 1_000_000);
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private record Move(double millis, double longestEnqueueMillis, long errors) {}

    private Resharding() {}

    static Section run(Rig rig) throws InterruptedException {
        Table table = new Table("Jobs", "Move, ms", "Longest enqueue, ms", "Errors");
        List<Target> targets = new ArrayList<>();
        long errors = 0;
        try (ClusterRig cluster = ClusterRig.start(2)) {
            for (int size : SIZES) {
                int jobs = rig.effort().scale(size);
                List<Move> moves = moveBackAndForth(cluster, jobs, rig.effort().rounds());
                Figure pause = Figure.of(moves, Move::longestEnqueueMillis);
                long wrong = moves.stream().mapToLong(Move::errors).sum();
                table.row(
                        Numbers.count(jobs),
                        Numbers.figure(Figure.of(moves, Move::millis)),
                        Numbers.figure(pause),
                        Numbers.count(wrong));
                targets.add(Target.reported(
                        "Longest enqueue while " + Numbers.count(jobs) + " jobs move", MILLIS, pause.median()));
                errors += wrong;
            }
        }
        return new Section("Moving a partition's slot", table, targets, errors);
    }

    private static List<Move> moveBackAndForth(ClusterRig rig, int jobs, int rounds) throws InterruptedException {
        rig.probes().forEach(RedisProbe::flush);
        rig.holdfast().fill(jobs);
        LocalCluster cluster = rig.cluster();
        String key = rig.probes().stream()
                .flatMap(node -> node.jobKeys().stream())
                .findFirst()
                .orElseThrow();
        int slot = cluster.slotOf(key);
        List<Move> moves = new ArrayList<>();
        try (Holdfast holdfast =
                Holdfast.builder().url(cluster.url()).timeout(PATIENCE).build()) {
            JobQueue<String> queue = HoldfastQueue.queue(holdfast);
            queue.enqueue(Payloads.of(jobs)); // Connecting is no part of the pause.
            for (int round = 0; round < rounds; round++) {
                LocalServer other = cluster.nodes().get(1 - cluster.nodes().indexOf(cluster.ownerOf(slot)));
                moves.add(enqueueDuring(queue, () -> cluster.moveSlot(slot, other)));
            }
        }
        return moves;
    }

    private static Move enqueueDuring(JobQueue<String> queue, Runnable move) throws InterruptedException {
        long expected = queue.stats().ready();
        long start = System.nanoTime();
        CompletableFuture<Long> end = CompletableFuture.runAsync(move).thenApply(moved -> System.nanoTime());
        long longest = 0;
        do {
            long sent = System.nanoTime();
            queue.enqueue(Payloads.of(0));
            longest = Math.max(longest, System.nanoTime() - sent);
            expected++;
            Thread.sleep(1); // Keeps the probe from growing the partition by much.
        } while (!end.isDone());
        long errors = Math.abs(queue.stats().ready() - expected);
        return new Move((end.join() - start) / 1e6, longest / 1e6, errors);
    }
}
