package dev.holdfast.server;

import static dev.holdfast.server.Await.require;
import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.joining;

import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * A Redis Cluster of your own, made of {@link LocalServer}s.
 *
 * <pre>{@code
 * try (LocalCluster cluster = LocalCluster.start(3, 1, ServerSettings.of("--appendonly", "yes"))) {
 *     LocalServer primary = cluster.ownerOf(cluster.slotOf("key"));
 *     primary.kill();
 *     cluster.awaitHealthy(); // Its replica has taken over.
 *     primary.restart();
 *     cluster.awaitHealthy(); // It has come back as a replica.
 * }
 * }</pre>
 *
 * <p>A node counts as failed after two seconds of silence, and the others go on serving their own slots without it. The
 * settings can change both. Methods that ask the nodes pass over killed ones, but fail on frozen ones.
 */
public final class LocalCluster implements AutoCloseable {
    /** How many slots a cluster has. */
    public static final int SLOTS = 16_384;

    private static final List<String> DEFAULTS = List.of(
            "--cluster-enabled", "yes",
            "--cluster-node-timeout", "2000",
            "--cluster-require-full-coverage", "no",
            "--cluster-replica-validity-factor", "0",
            "--cluster-allow-replica-migration", "no");

    private final List<LocalServer> nodes = new CopyOnWriteArrayList<>();

    private LocalCluster() {}

    /** Starts a cluster without replicas. */
    public static LocalCluster start(int primaries) {
        return start(primaries, 0, ServerSettings.of());
    }

    /**
     * Starts a cluster whose primaries own equal ranges of slots, and returns once it is healthy.
     *
     * @throws IllegalArgumentException if there would be no primary, or the number of replicas is negative
     * @throws LocalServerException if there is no server program, or the cluster does not form
     */
    public static LocalCluster start(int primaries, int replicasEach, ServerSettings settings) {
        if (primaries < 1 || replicasEach < 0) {
            throw new IllegalArgumentException(
                    "A cluster needs at least 1 primary and at least 0 replicas of each, not " + primaries + " and "
                            + replicasEach + ".");
        }
        ServerSettings forNodes = settings.withDefaults(DEFAULTS).withDefaults(Replication.QUICK_START);
        LocalCluster cluster = new LocalCluster();
        try {
            for (int i = 0; i < primaries * (1 + replicasEach); i++) {
                cluster.nodes.add(LocalServer.start(forNodes));
            }
            cluster.form(primaries);
            return cluster;
        } catch (RuntimeException e) {
            cluster.close();
            throw e;
        }
    }

    /** Returns a URL with every node as a seed, such as {@code redis://127.0.0.1:12345,127.0.0.1:12346}. */
    public String url() {
        return nodes.get(0).settings().scheme() + "://"
                + nodes.stream().map(LocalServer::address).collect(joining(","));
    }

    /** Returns all nodes, running or not. Those that began as primaries come first, in the order of their slots. */
    public List<LocalServer> nodes() {
        return List.copyOf(nodes);
    }

    /** Returns the running nodes that are primaries now. */
    public List<LocalServer> primaries() {
        return running().stream()
                .filter(node -> Replication.of(node).isPrimary())
                .toList();
    }

    /** Returns the running nodes that follow this one now. */
    public List<LocalServer> replicasOf(LocalServer primary) {
        return running().stream()
                .filter(node -> Replication.of(node).follows(primary))
                .toList();
    }

    /** Returns the slot that a key belongs to. */
    public int slotOf(String key) {
        return Integer.parseInt(running().get(0).call("CLUSTER", "KEYSLOT", key).get(0));
    }

    /**
     * Returns the primary that owns a slot. That is a killed node until a replica has taken its place.
     *
     * @throws IllegalArgumentException if there is no such slot
     */
    public LocalServer ownerOf(int slot) {
        checkSlots(slot, slot);
        // News of a change takes a moment to spread, and the cluster too believes the claim with the highest epoch.
        return running().stream()
                .flatMap(node -> ClusterView.of(node).members().stream())
                .filter(member -> member.slots().get(slot))
                .max(comparingLong(ClusterView.Member::epoch))
                .flatMap(owner -> nodes.stream()
                        .filter(node -> node.port() == owner.port())
                        .findFirst())
                .orElseThrow(() -> new LocalServerException("No node owns slot " + slot + "."));
    }

    /** Moves one slot, as {@link #moveSlots} does. */
    public void moveSlot(int slot, LocalServer target) {
        moveSlots(slot, slot, target);
    }

    /**
     * Moves a range of slots to a primary with {@code MIGRATE}, one slot after the other, while clients go on using
     * them. Returns once all running nodes know of it.
     *
     * @param last the last slot to move, itself included
     * @throws IllegalArgumentException if that is no range of slots, or the target is not a running primary
     * @throws LocalServerException if a node fails meanwhile, which can leave a slot half moved
     */
    public synchronized void moveSlots(int first, int last, LocalServer target) {
        checkSlots(first, last);
        List<LocalServer> primaries = primaries();
        if (!primaries.contains(target)) {
            throw new IllegalArgumentException(target.address() + " is not a running primary of this cluster.");
        }
        for (LocalServer source : primaries) {
            List<Integer> slots = ClusterView.of(source).myself().slots().stream()
                    .filter(slot -> slot >= first && slot <= last)
                    .boxed()
                    .toList();
            if (!source.equals(target) && !slots.isEmpty()) {
                SlotMover.move(slots, source, target);
            }
        }
        Await.success("the nodes to learn of the move", this::requireAgreement);
    }

    /**
     * Waits until a running primary serves every slot, the running nodes agree on which, and the running replicas have
     * caught up.
     *
     * @throws LocalServerException if that takes more than two minutes
     */
    public void awaitHealthy() {
        Await.success("the cluster to be healthy", this::requireHealth);
    }

    /** Kills the nodes and deletes their directories. A second call does nothing. */
    @Override
    public void close() {
        nodes.forEach(LocalServer::close);
    }

    private void form(int primaries) {
        for (int i = 0; i < nodes.size(); i++) {
            LocalServer node = nodes.get(i);
            // Nodes that begin with equal epochs need some rounds of gossip to tell themselves apart.
            node.call("CLUSTER", "SET-CONFIG-EPOCH", Integer.toString(i + 1));
            if (i < primaries) {
                int first = SLOTS * i / primaries;
                int last = SLOTS * (i + 1) / primaries - 1;
                node.call("CLUSTER", "ADDSLOTSRANGE", Integer.toString(first), Integer.toString(last));
            }
            for (LocalServer earlier : nodes.subList(0, i)) {
                node.call("CLUSTER", "MEET", LocalServer.HOST, Integer.toString(earlier.port()));
            }
        }
        for (int i = primaries; i < nodes.size(); i++) {
            LocalServer replica = nodes.get(i);
            String primaryId = nodes.get(i % primaries).call("CLUSTER", "MYID").get(0);
            Await.success("a replica to meet its primary", () -> replica.call("CLUSTER", "REPLICATE", primaryId));
        }
        awaitHealthy();
    }

    private void requireHealth() {
        requireAgreement();
        List<LocalServer> running = running();
        BitSet served = new BitSet();
        for (LocalServer node : running) {
            ClusterView view = ClusterView.of(node);
            require(running.stream().allMatch(view::reaches), node, "does not reach all running nodes");
            require(node.call("CLUSTER", "INFO").get(0).contains("cluster_state:ok"), node, "says the cluster is down");
            served.or(view.myself().slots());
            Replication replication = Replication.of(node);
            nodes.stream().filter(replication::follows).forEach(primary -> Replication.requireInSync(primary, node));
        }
        if (served.cardinality() < SLOTS) {
            throw new LocalServerException("No running primary serves slot " + served.nextClearBit(0) + ".");
        }
    }

    private void requireAgreement() {
        List<LocalServer> running = running();
        Map<String, List<Object>> layout = ClusterView.of(running.get(0)).layout();
        for (LocalServer node : running) {
            require(ClusterView.of(node).layout().equals(layout), node, "disagrees on the roles or the slots");
        }
    }

    private List<LocalServer> running() {
        List<LocalServer> running =
                nodes.stream().filter(LocalServer::isRunning).toList();
        if (running.isEmpty()) {
            throw new IllegalStateException("No node of the cluster is running.");
        }
        return running;
    }

    private static void checkSlots(int first, int last) {
        if (first < 0 || first > last || last >= SLOTS) {
            throw new IllegalArgumentException(
                    "Slots go from 0 to " + (SLOTS - 1) + ", not " + first + " to " + last + ".");
        }
    }
}
