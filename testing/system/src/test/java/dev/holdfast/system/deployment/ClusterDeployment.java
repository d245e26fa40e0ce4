package dev.holdfast.system.deployment;

import dev.holdfast.server.LocalCluster;
import dev.holdfast.server.LocalServer;
import io.lettuce.core.cluster.SlotHash;
import java.util.List;

/** A cluster of three primaries, each with a replica. */
public final class ClusterDeployment implements Deployment {
    /** The timeout is long enough that a busy machine causes no failover of its own. */
    private final LocalCluster cluster = LocalCluster.start(3, 1, Servers.durable("--cluster-node-timeout", "3000"));

    ClusterDeployment() {}

    public LocalCluster cluster() {
        return cluster;
    }

    /** Returns the slots that hold a key now, in ascending order. */
    public List<Integer> slotsInUse() {
        return primaries().stream()
                .flatMap(primary -> primary.call("KEYS", "*").stream())
                .map(SlotHash::getSlot)
                .distinct()
                .sorted()
                .toList();
    }

    @Override
    public String url() {
        return cluster.url();
    }

    @Override
    public LocalServer primaryOf(String key) {
        return cluster.ownerOf(SlotHash.getSlot(key));
    }

    @Override
    public List<LocalServer> primaries() {
        return cluster.primaries();
    }

    @Override
    public void awaitHealthy() {
        cluster.awaitHealthy();
    }

    @Override
    public void close() {
        cluster.close();
    }
}
