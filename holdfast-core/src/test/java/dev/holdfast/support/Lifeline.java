package dev.holdfast.support;

import dev.holdfast.server.LocalCluster;
import dev.holdfast.testsupport.FaultProxy;

/** A way to Redis that a test can cut for the clients that use its URL, while all others keep theirs. */
public record Lifeline(String url, Runnable cutter, Runnable healer) {

    static Lifeline through(FaultProxy proxy) {
        Runnable cutter = () -> {
            proxy.refuseNewConnections();
            proxy.cut();
        };
        return new Lifeline(proxy.url(), cutter, proxy::heal);
    }

    /** A client would learn the nodes' own addresses and go round a proxy, so this locks a user out instead. */
    static Lifeline asUserOf(LocalCluster cluster) {
        Runnable admit = () -> cluster.nodes()
                .forEach(node -> node.call("ACL", "SETUSER", "lifeline", "on", ">secret", "~*", "&*", "+@all"));
        // Deleting a user also closes its connections.
        Runnable lockOut = () -> cluster.nodes().forEach(node -> node.call("ACL", "DELUSER", "lifeline"));
        admit.run();
        return new Lifeline(cluster.url().replace("://", "://lifeline:secret@"), lockOut, admit);
    }

    /** Closes the connections, and refuses new ones. */
    public void cut() {
        cutter.run();
    }

    /** Admits connections again. */
    public void heal() {
        healer.run();
    }
}
