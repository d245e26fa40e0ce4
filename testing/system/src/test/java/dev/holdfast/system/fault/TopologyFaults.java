package dev.holdfast.system.fault;

import dev.holdfast.server.LocalCluster;
import dev.holdfast.server.LocalServer;
import dev.holdfast.system.deployment.ClusterDeployment;
import dev.holdfast.system.deployment.Deployment;
import dev.holdfast.system.deployment.SentinelDeployment;
import dev.holdfast.system.rig.Event;
import dev.holdfast.system.rig.Rig;
import dev.holdfast.system.rig.WorkerProcess;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Faults after which keys are on other servers. */
final class TopologyFaults {
    private TopologyFaults() {}

    /** SIGKILL for a primary, which comes back as a replica once its own has taken over. */
    static void killPrimary(FaultContext scene) {
        Deployment deployment = scene.rig().deployment();
        LocalServer victim = scene.targetPrimary();
        scene.strike(failoverFromNow(deployment), victim::kill);
        rejoin(deployment, victim);
    }

    /** The same, after writes that the replica cannot have got and that no worker can have run. */
    static void killPrimaryAheadOfReplica(FaultContext scene) {
        SentinelDeployment deployment = scene.deployment(SentinelDeployment.class);
        LocalServer victim = scene.targetPrimary();
        LocalServer replica = deployment.replica();
        scene.occupyEverySlot();
        AllowedRepeats excuse = failoverFromNow(deployment);

        replica.freeze();
        // Or the frozen replica would find the writes in its socket when it wakes.
        victim.call("CLIENT", "KILL", "TYPE", "replica");
        try (Traffic traffic = new Traffic(scene.rig())) {
            traffic.offerOnce(Fault.LAST_WRITES);
        }
        scene.strike(excuse, () -> {
            victim.kill();
            replica.thaw();
        });

        // The victim restarts as a primary that has the writes, and a worker that still looked there would run them.
        scene.rig()
                .crew()
                .forEach(worker -> awaitSettlement(worker, scene.strike().at()));
        rejoin(deployment, victim);
    }

    /** Every slot that is in use moves to another primary, one after the other. */
    static void reshard(FaultContext scene) {
        ClusterDeployment deployment = scene.deployment(ClusterDeployment.class);
        LocalCluster cluster = deployment.cluster();
        List<Integer> slots = deployment.slotsInUse();
        scene.strike(new AllowedRepeats.None(), () -> {
            for (int slot : slots) {
                List<LocalServer> others = new ArrayList<>(cluster.primaries());
                others.remove(cluster.ownerOf(slot));
                cluster.moveSlot(slot, others.get(scene.random().nextInt(others.size())));
            }
        });
    }

    /** Lets the replicas catch up, so that nothing completed before now may be repeated. */
    private static AllowedRepeats failoverFromNow(Deployment deployment) {
        Instant now = FaultContext.now();
        deployment.awaitHealthy();
        return new AllowedRepeats.Failover(now);
    }

    private static void rejoin(Deployment deployment, LocalServer victim) {
        deployment.awaitHealthy();
        victim.restart();
        deployment.awaitHealthy();
    }

    private static void awaitSettlement(WorkerProcess worker, Instant since) {
        Rig.eventually()
                .alias("worker " + worker.number() + " to reach the new primary")
                .until(() -> Stream.of(Event.Type.ACKNOWLEDGED, Event.Type.LEASE_LOST)
                        .flatMap(type -> worker.events(type).stream())
                        .anyMatch(event -> event.at().isAfter(since)));
    }
}
