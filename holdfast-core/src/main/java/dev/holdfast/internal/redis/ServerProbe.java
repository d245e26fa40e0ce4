package dev.holdfast.internal.redis;

import dev.holdfast.HoldfastException;
import dev.holdfast.RedisUnavailableException;
import dev.holdfast.internal.util.Futures;
import dev.holdfast.internal.util.MonotonicClock;
import io.lettuce.core.RedisCommandTimeoutException;
import java.net.ConnectException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import javax.net.ssl.SSLException;

/**
 * Finds out what kind of server a URL names. It fails at once where waiting would not help, with one clear message, and
 * can then be made again.
 */
final class ServerProbe {
    /** Servers before 7.0 have no such field. INFO is not used, since an ACL may forbid it. */
    private static final String VERSION_NUMBER = "return rawget(redis, 'REDIS_VERSION_NUM') or 0";

    private static final int MOST_CLOSINGS = 8;

    private final Redis redis;
    private final Endpoint endpoint;
    private final Topology topology;
    private boolean followsSentinels;

    ServerProbe(Redis redis, Endpoint endpoint, Topology topology) {
        this.redis = redis;
        this.endpoint = endpoint;
        this.topology = topology;
    }

    void make(Safeguards safeguards) {
        Optional<String> primaryName = endpoint.primaryName();
        if (primaryName.isPresent()) {
            followSentinels(primaryName.get());
            // The primary may have died just now, so this one call waits for a failover.
            checkServer(safeguards);
            return;
        }
        Address seed = connectToAny();
        checkServer(safeguards);
        clusterOf(seed).ifPresent(cluster -> {
            topology.adopt(cluster);
            topology.follow(new ClusterDiscovery(endpoint, topology.transport()));
        });
    }

    private void followSentinels(String primaryName) {
        if (!followsSentinels) {
            SentinelDiscovery sentinels = new SentinelDiscovery(endpoint, primaryName, topology.transport());
            topology.adopt(Futures.await(sentinels.discover()));
            Node primary = topology.primaries().get(0);
            long replicas = Futures.await(sentinels.countReplicasOf(primary.address()));
            primary.durableWrites().expectReplicas((int) replicas);
            topology.follow(sentinels);
            followsSentinels = true;
        }
    }

    /** Tries the seeds in turn, so that a silent one costs a handshake's wait and not the whole timeout. */
    private Address connectToAny() {
        long deadline = MonotonicClock.after(redis.timeout());
        int closings = 0;
        Deque<Address> seeds = new ArrayDeque<>(endpoint.addresses());
        while (true) {
            Address seed = seeds.remove();
            topology.adopt(SlotMap.single(seed));
            try {
                CompletableFuture<Connection> connection =
                        topology.nodeFor(new byte[0]).main().connection();
                Futures.await(connection.handle((made, failure) -> true));
                connection.join();
                return seed;
            } catch (CompletionException e) {
                Fault fault = Fault.of(e);
                if (fault.isReply() && fault.isPassing()) {
                    // The server is there and will be ready; the request that follows waits for it.
                    return seed;
                }
                if (isTlsRefusal(fault)) {
                    throw new HoldfastException(
                            "Redis at %s refused the TLS handshake (%s). Check the certificate that this client shows."
                                    .formatted(seed, fault.detail()),
                            fault.cause());
                }
                // A JVM that is still starting on a busy machine can miss the handshake's short deadline.
                boolean slow = fault.cause() instanceof RedisCommandTimeoutException;
                // When a login is refused, Lettuce sometimes reports its own closing of the connection instead.
                boolean unexplained =
                        !slow && !(fault.cause() instanceof ConnectException) && ++closings < MOST_CLOSINGS;
                if ((slow || unexplained) && MonotonicClock.now() < deadline) {
                    seeds.add(seed);
                }
                if (!fault.isPassing() || seeds.isEmpty()) {
                    throw fault.toException(seed);
                }
            }
        }
    }

    /** An alert comes from a server that is up. A proxy whose server is down just closes the connection. */
    private static boolean isTlsRefusal(Fault fault) {
        return fault.cause() instanceof SSLException && fault.detail().contains("alert");
    }

    private void checkServer(Safeguards safeguards) {
        long version =
                redis.callFirst(Request.read("EVAL", VERSION_NUMBER, "0")).number();
        Address server = topology.map().ownerOf(0);
        if (version == 0) {
            String info = redis.callFirst(Request.read("INFO", "server")).text();
            throw new HoldfastException("Redis at %s is version %s, but Holdfast needs 7.0 or later. Upgrade it."
                    .formatted(server, ServerFacts.fields(info).getOrDefault("redis_version", "unknown")));
        }
        if (safeguards.canBeRefused()) {
            try {
                Futures.await(safeguards.inspect(redis::sendFirst));
            } catch (Safeguards.Unmet e) {
                throw Fault.of(e).toException(server);
            }
        }
    }

    private Optional<SlotMap> clusterOf(Address seed) {
        try {
            return Optional.of(SlotMap.ofCluster(redis.callFirst(Request.read("CLUSTER", "SLOTS")), seed));
        } catch (RedisUnavailableException e) {
            throw e;
        } catch (HoldfastException notACluster) {
            if (endpoint.addresses().size() > 1) {
                throw new HoldfastException(
                        "The URL names several servers, but " + seed + " is not in a cluster. Name one, or sentinels.",
                        notACluster);
            }
            return Optional.empty();
        }
    }
}
