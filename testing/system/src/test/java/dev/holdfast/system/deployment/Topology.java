package dev.holdfast.system.deployment;

import java.util.function.Supplier;

/** The ways in which servers are arranged. */
public enum Topology {
    SERVER("One server", 0, 1, SingleDeployment::new),
    PROXIED("Primary and replica", 1, 1, ProxiedDeployment::new),
    SENTINEL("Sentinel", 1, 1, SentinelDeployment::new),
    CLUSTER("Cluster", 1, 12, ClusterDeployment::new);

    private final String title;
    private final int replicas;
    private final int partitions;

    @SuppressWarnings("ImmutableEnumChecker") // A constructor reference has no state.
    private final Supplier<Deployment> starter;

    Topology(String title, int replicas, int partitions, Supplier<Deployment> starter) {
        this.title = title;
        this.replicas = replicas;
        this.partitions = partitions;
        this.starter = starter;
    }

    public String title() {
        return title;
    }

    /** Returns how many replicas each primary has. */
    public int replicas() {
        return replicas;
    }

    /** Returns how many partitions a queue gets. */
    public int partitions() {
        return partitions;
    }

    public Deployment start() {
        return starter.get();
    }
}
