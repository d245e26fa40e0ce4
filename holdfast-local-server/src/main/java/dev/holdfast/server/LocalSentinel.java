package dev.holdfast.server;

import static dev.holdfast.server.Await.require;
import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;

/**
 * A primary, its replicas and three sentinels of your own, all {@link LocalServer}s.
 *
 * <pre>{@code
 * try (LocalSentinel sentinel = LocalSentinel.start(2)) {
 *     LocalServer primary = sentinel.primary();
 *     primary.kill();
 *     sentinel.awaitHealthy(); // A replica has taken over.
 *     primary.restart();
 *     sentinel.awaitHealthy(); // It has come back as a replica.
 * }
 * }</pre>
 *
 * <p>The primary counts as down after two seconds of silence. A restarted server or sentinel remembers its last role.
 * Methods that ask the servers pass over killed ones, but fail on frozen ones.
 */
public final class LocalSentinel implements AutoCloseable {
    /** The name under which the sentinels know the primary. */
    public static final String PRIMARY_NAME = "main";

    private static final int SENTINELS = 3;
    private static final int QUORUM = 2;

    /** By default a sentinel takes 8 s to demote a former primary, and rests for 30 s after a stall of its own. */
    private static final String[] SHORT_TIMINGS = {
        "SENTINEL", "DEBUG", "INFO-PERIOD", "1000", "PUBLISH-PERIOD", "500", "TILT-PERIOD", "1000"
    };

    private final List<LocalServer> nodes = new CopyOnWriteArrayList<>();
    private final List<LocalServer> sentinels = new CopyOnWriteArrayList<>();

    private LocalSentinel() {}

    /** Starts with default settings. */
    public static LocalSentinel start(int replicas) {
        return start(replicas, ServerSettings.of(), ServerSettings.of());
    }

    /**
     * Starts the servers and the sentinels, and returns once they are healthy.
     *
     * @param forNodes the settings of the primary and the replicas
     * @param forSentinels the settings of the sentinels, which use TLS whenever the nodes do
     * @throws IllegalArgumentException if the number of replicas is negative, or only the sentinels would use TLS
     * @throws LocalServerException if there is no server program, or they do not start
     */
    public static LocalSentinel start(int replicas, ServerSettings forNodes, ServerSettings forSentinels) {
        if (replicas < 0) {
            throw new IllegalArgumentException("The number of replicas must be at least 0, not " + replicas + ".");
        }
        if (forSentinels.certificate().isPresent() && forNodes.certificate().isEmpty()) {
            throw new IllegalArgumentException("Sentinels that use TLS need nodes that do. Set it for the nodes.");
        }
        LocalSentinel group = new LocalSentinel();
        try {
            group.startNodes(replicas, forNodes.withDefaults(Replication.QUICK_START));
            group.startSentinels(forNodes.certificate().map(forSentinels::tls).orElse(forSentinels));
            group.awaitHealthy();
            return group;
        } catch (RuntimeException e) {
            group.close();
            throw e;
        }
    }

    /** Returns a URL such as {@code redis-sentinel://127.0.0.1:12345,127.0.0.1:12346,127.0.0.1:12347#main}. */
    public String url() {
        String addresses = sentinels.stream().map(LocalServer::address).collect(joining(","));
        return sentinels.get(0).settings().scheme() + "-sentinel://" + addresses + "#" + PRIMARY_NAME;
    }

    /** Returns the servers that hold data, running or not. The one that began as the primary comes first. */
    public List<LocalServer> nodes() {
        return List.copyOf(nodes);
    }

    /** Returns the sentinels, running or not. */
    public List<LocalServer> sentinels() {
        return List.copyOf(sentinels);
    }

    /** Returns the primary that the best-informed sentinel names. That is a killed node until it has been replaced. */
    public LocalServer primary() {
        return running(sentinels).stream()
                .map(LocalSentinel::primaryKnownTo)
                .max(comparingLong(KnownPrimary::epoch))
                .flatMap(known -> nodes.stream()
                        .filter(node -> node.port() == known.port())
                        .findFirst())
                .orElseThrow(() -> new LocalServerException("No running sentinel names a primary."));
    }

    /** Returns the running nodes other than the primary. */
    public List<LocalServer> replicas() {
        LocalServer primary = primary();
        return running(nodes).stream().filter(node -> !node.equals(primary)).toList();
    }

    /**
     * Has a sentinel promote a replica although the primary is well, and waits until all is healthy again. As in
     * production, the former primary goes on taking writes for a moment, and those are lost.
     *
     * @return the new primary
     * @throws LocalServerException if no replica could be promoted within two minutes
     */
    public synchronized LocalServer failover() {
        LocalServer former = primary();
        Await.success("a failover", () -> {
            if (primary().equals(former)) {
                // This is refused while one is under way, and begins another if that one was given up.
                running(sentinels).get(0).call("SENTINEL", "FAILOVER", PRIMARY_NAME);
                throw new LocalServerException("The failover has not ended.");
            }
            // On a busy machine the sentinels can fail over again, and back, before all is healthy.
            requireHealth();
            require(!primary().equals(former), former, "is the primary again");
        });
        return primary();
    }

    /**
     * Waits until the running sentinels agree on a running primary and could replace it, and the other running nodes
     * are its replicas and have caught up.
     *
     * @throws LocalServerException if that takes more than two minutes
     */
    public void awaitHealthy() {
        Await.success("the sentinels and their servers to be healthy", this::requireHealth);
    }

    /** Kills the servers and the sentinels, and deletes their directories. A second call does nothing. */
    @Override
    public void close() {
        sentinels.forEach(LocalServer::close);
        nodes.forEach(LocalServer::close);
    }

    private void startNodes(int replicas, ServerSettings settings) {
        LocalServer primary = LocalServer.start(settings, Launch.FROM_FILE);
        nodes.add(primary);
        ServerSettings following =
                settings.withDefaults(List.of("--replicaof", LocalServer.HOST, Integer.toString(primary.port())));
        for (int i = 0; i < replicas; i++) {
            nodes.add(LocalServer.start(following, Launch.FROM_FILE));
        }
    }

    private void startSentinels(ServerSettings settings) {
        LocalServer primary = nodes.get(0);
        List<String> watch = new ArrayList<>(List.of("--sentinel", "monitor", PRIMARY_NAME, LocalServer.HOST));
        watch.addAll(List.of(Integer.toString(primary.port()), Integer.toString(QUORUM)));
        watch.addAll(option("down-after-milliseconds", "2000"));
        watch.addAll(option("failover-timeout", "3000"));
        watch.addAll(option("parallel-syncs", Integer.toString(nodes.size())));
        primary.settings().password().ifPresent(password -> watch.addAll(option("auth-pass", password)));
        for (int i = 0; i < SENTINELS; i++) {
            sentinels.add(LocalServer.start(settings.withDefaults(watch), Launch.SENTINEL));
        }
    }

    private static List<String> option(String name, String value) {
        return List.of("--sentinel", name, PRIMARY_NAME, value);
    }

    private void requireHealth() {
        // Here, because a sentinel forgets these timings when it restarts.
        running(sentinels).forEach(sentinel -> sentinel.call(SHORT_TIMINGS));
        LocalServer primary = primary();
        List<LocalServer> replicas = replicas();
        require(Replication.of(primary).isPrimary(), primary, "is not a primary");
        replicas.forEach(replica -> Replication.requireInSync(primary, replica));
        for (LocalServer sentinel : running(sentinels)) {
            List<String> about = sentinel.call("SENTINEL", "MASTER", PRIMARY_NAME);
            require(isListedHealthy(about, primary, "master"), sentinel, "has doubts about the primary");
            List<String> aboutReplicas = sentinel.call("SENTINEL", "REPLICAS", PRIMARY_NAME);
            require(
                    replicas.stream().allMatch(node -> isListedHealthy(aboutReplicas, node, "slave")),
                    sentinel,
                    "misses a replica");
            List<String> aboutPeers = sentinel.call("SENTINEL", "SENTINELS", PRIMARY_NAME);
            require(
                    running(sentinels).stream()
                            .allMatch(peer -> peer.equals(sentinel) || isListedHealthy(aboutPeers, peer, "sentinel")),
                    sentinel,
                    "misses another sentinel");
        }
    }

    /** Says whether a sentinel's report lists this server with its role as its only flag. */
    private static boolean isListedHealthy(List<String> report, LocalServer server, String role) {
        int index = values(report, "port").indexOf(Integer.toString(server.port()));
        // Valkey never clears its note that a peer once took a former primary for down.
        return index >= 0
                && values(report, "flags")
                        .get(index)
                        .replace(",master_down", "")
                        .equals(role);
    }

    private static KnownPrimary primaryKnownTo(LocalServer sentinel) {
        // The epoch is read first: the address changes with it, and an old address must never get the new epoch.
        String epoch = values(sentinel.call("SENTINEL", "MASTER", PRIMARY_NAME), "config-epoch")
                .get(0);
        String port = sentinel.call("SENTINEL", "GET-MASTER-ADDR-BY-NAME", PRIMARY_NAME)
                .get(1);
        return new KnownPrimary(Integer.parseInt(port), Long.parseLong(epoch));
    }

    /** Returns one field of each server in a report, in which names and values alternate. */
    private static List<String> values(List<String> report, String name) {
        return IntStream.iterate(0, i -> i < report.size(), i -> i + 2)
                .filter(i -> report.get(i).equals(name))
                .mapToObj(i -> report.get(i + 1))
                .toList();
    }

    private static List<LocalServer> running(List<LocalServer> servers) {
        return servers.stream().filter(LocalServer::isRunning).toList();
    }

    private record KnownPrimary(int port, long epoch) {}
}
