package dev.holdfast.server;

import static dev.holdfast.server.Await.require;

import java.util.List;

/** What a server says about its part in replication, at one moment. */
record Replication(List<String> lines) {
    /** By default a primary waits five seconds for more replicas before it serves the first. */
    static final List<String> QUICK_START =
            List.of("--repl-diskless-sync-delay", "0", "--repl-ping-replica-period", "1");

    static Replication of(LocalServer server) {
        return new Replication(server.call("INFO", "replication").get(0).lines().toList());
    }

    /** Fails unless the replica has all that the primary had when this was called, and would count for WAIT. */
    static void requireInSync(LocalServer primary, LocalServer replica) {
        Replication source = of(primary);
        Replication copy = of(replica);
        require(copy.follows(primary) && source.feeds(replica), replica, "is not a replica of " + primary.port());
        require(copy.offset() >= source.offset(), replica, "is behind its primary");
    }

    boolean isPrimary() {
        return field("role").equals("master");
    }

    boolean follows(LocalServer primary) {
        return field("master_port").equals(Integer.toString(primary.port()));
    }

    private boolean feeds(LocalServer replica) {
        return lines.stream().anyMatch(line -> line.contains(",port=" + replica.port() + ",state=online,"));
    }

    private long offset() {
        return Long.parseLong(field("master_repl_offset"));
    }

    private String field(String name) {
        return lines.stream()
                .filter(line -> line.startsWith(name + ":"))
                .map(line -> line.substring(name.length() + 1))
                .findFirst()
                .orElse("");
    }
}
