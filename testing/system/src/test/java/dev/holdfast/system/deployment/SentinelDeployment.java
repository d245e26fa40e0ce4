package dev.holdfast.system.deployment;

import dev.holdfast.server.LocalSentinel;
import dev.holdfast.server.LocalServer;
import dev.holdfast.server.ServerSettings;
import java.util.List;

/** A primary and a replica, watched by three sentinels. */
public final class SentinelDeployment implements Deployment {
    private final LocalSentinel sentinel = LocalSentinel.start(1, Servers.durable(), ServerSettings.of());

    SentinelDeployment() {}

    public LocalServer replica() {
        return sentinel.replicas().get(0);
    }

    @Override
    public String url() {
        return sentinel.url();
    }

    @Override
    public LocalServer primaryOf(String key) {
        return sentinel.primary();
    }

    @Override
    public List<LocalServer> primaries() {
        return List.of(sentinel.primary());
    }

    @Override
    public void awaitHealthy() {
        sentinel.awaitHealthy();
    }

    @Override
    public void close() {
        sentinel.close();
    }
}
