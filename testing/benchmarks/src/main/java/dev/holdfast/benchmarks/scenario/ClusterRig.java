package dev.holdfast.benchmarks.scenario;

import dev.holdfast.benchmarks.contender.HoldfastQueue;
import dev.holdfast.benchmarks.measure.RedisProbe;
import dev.holdfast.server.LocalCluster;
import dev.holdfast.server.ServerSettings;
import java.util.List;

/** A private cluster without replicas, and a probe for each of its primaries. */
record ClusterRig(LocalCluster cluster, List<RedisProbe> probes) implements AutoCloseable {
    /** The node timeout is Redis' default, which decides how much the nodes gossip and how long one may stall. */
    private static final ServerSettings SETTINGS =
            ServerSettings.of("--slowlog-log-slower-than", "-1", "--cluster-node-timeout", "15000");

    static ClusterRig start(int primaries) {
        LocalCluster cluster = LocalCluster.start(primaries, 0, SETTINGS);
        return new ClusterRig(
                cluster,
                cluster.nodes().stream().map(node -> new RedisProbe(node.url())).toList());
    }

    HoldfastQueue holdfast() {
        return new HoldfastQueue(cluster.url());
    }

    @Override
    public void close() {
        probes.forEach(RedisProbe::close);
        cluster.close();
    }
}
