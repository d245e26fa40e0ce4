package dev.holdfast.system.deployment;

import static org.awaitility.Awaitility.await;

import dev.holdfast.server.LocalServer;
import dev.holdfast.testsupport.FaultProxy;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;

/** A primary that clients reach through a proxy that can fail, and a replica that nothing promotes. */
public final class ProxiedDeployment implements Deployment {
    private static final Pattern OFFSET = Pattern.compile("master_repl_offset:(\\d+)");

    private final LocalServer primary = LocalServer.start(Servers.durable("--repl-diskless-sync-delay", "0"));
    private final LocalServer replica =
            LocalServer.start(Servers.durable("--replicaof", "127.0.0.1", Integer.toString(primary.port())));
    private final FaultProxy proxy = FaultProxy.to(primary.port());

    ProxiedDeployment() {}

    public FaultProxy proxy() {
        return proxy;
    }

    @Override
    public String url() {
        return proxy.url();
    }

    @Override
    public LocalServer primaryOf(String key) {
        return primary;
    }

    @Override
    public String urlOf(String key) {
        return proxy.url();
    }

    @Override
    public List<LocalServer> primaries() {
        return List.of(primary);
    }

    @Override
    public void awaitHealthy() {
        long written = offsetOf(primary);
        await("the replica")
                .atMost(Duration.ofMinutes(2))
                .dontCatchUncaughtExceptions()
                .until(() -> replicationOf(primary).contains("state=online") && offsetOf(replica) >= written);
    }

    @Override
    public void close() {
        try (primary;
                replica) {
            proxy.close();
        }
    }

    private static long offsetOf(LocalServer server) {
        return Long.parseLong(OFFSET.matcher(replicationOf(server))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1));
    }

    private static String replicationOf(LocalServer server) {
        return server.call("INFO", "replication").get(0);
    }
}
