package dev.holdfast.support;

import dev.holdfast.server.LocalCluster;
import dev.holdfast.server.LocalServer;
import dev.holdfast.server.ServerSettings;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A cluster that serves one test after another, since forming one takes seconds. It ends with the JVM. */
final class PooledCluster implements AutoCloseable {
    private static final Queue<PooledCluster> IDLE = new ConcurrentLinkedQueue<>();

    /** There is no replica to promote, so a node need not be given up on when the machine is merely busy. */
    private final LocalCluster cluster = LocalCluster.start(3, 0, ServerSettings.of("--cluster-node-timeout", "15000"));

    private final List<Object> whenNew = state();

    private PooledCluster() {}

    static PooledCluster take() {
        return Objects.requireNonNullElseGet(IDLE.poll(), PooledCluster::new);
    }

    LocalCluster cluster() {
        return cluster;
    }

    /** Empties the cluster for the next test, or ends it if a node was killed or a slot was moved. */
    void giveBack() {
        if (!cluster.nodes().stream().allMatch(LocalServer::isRunning) || !state().equals(whenNew)) {
            close();
            return;
        }
        for (LocalServer node : cluster.nodes()) {
            node.call("FLUSHALL");
            node.call("SCRIPT", "FLUSH");
        }
        IDLE.add(this);
    }

    @Override
    public void close() {
        cluster.close();
    }

    private List<Object> state() {
        List<LocalServer> nodes = cluster.nodes();
        return List.of(
                nodes.stream().map(LocalServer::pid).toList(), nodes.get(0).call("CLUSTER", "SLOTS"));
    }
}
