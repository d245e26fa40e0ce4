package dev.holdfast.system.deployment;

import dev.holdfast.server.LocalServer;
import java.util.List;

/** The running servers of a {@link Topology}. */
public interface Deployment extends AutoCloseable {
    /** Returns the URL that Holdfast is given. */
    String url();

    /** Returns the server that takes writes to a key now. */
    LocalServer primaryOf(String key);

    /** Returns where a client that knows nothing of the topology sends its writes to a key now. */
    default String urlOf(String key) {
        return primaryOf(key).url();
    }

    List<LocalServer> primaries();

    /** Waits until every key has a primary, and each running replica has what its primary had when this was called. */
    void awaitHealthy();

    @Override
    void close();
}
