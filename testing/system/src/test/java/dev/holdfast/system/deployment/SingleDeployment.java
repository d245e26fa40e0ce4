package dev.holdfast.system.deployment;

import dev.holdfast.server.LocalServer;
import java.util.List;

/** One server, reached directly. */
final class SingleDeployment implements Deployment {
    private final LocalServer server = LocalServer.start(Servers.durable());

    @Override
    public String url() {
        return server.url();
    }

    @Override
    public LocalServer primaryOf(String key) {
        return server;
    }

    @Override
    public List<LocalServer> primaries() {
        return List.of(server);
    }

    @Override
    public void awaitHealthy() {
        // A server that has started or restarted is ready, and has no replica to wait for.
    }

    @Override
    public void close() {
        server.close();
    }
}
