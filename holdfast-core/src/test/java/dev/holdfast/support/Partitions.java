package dev.holdfast.support;

import dev.holdfast.server.LocalCluster;
import dev.holdfast.server.LocalServer;
import java.util.List;

/** Finds where jobs are, by the stored format alone. */
public final class Partitions {
    private Partitions() {}

    /** Returns the partition that a job's id names. */
    public static int of(String id) {
        return Integer.parseInt(id.substring(id.length() - 3), 16);
    }

    /** Returns how many unfinished jobs a server holds, in all its queues. */
    public static long jobsOn(LocalServer server) {
        return recordKeys(server).stream()
                .mapToLong(key -> Long.parseLong(server.call("HLEN", key).get(0)))
                .sum();
    }

    /** Returns the slots of the partitions that hold unfinished jobs. */
    public static List<Integer> slotsInUse(LocalCluster cluster) {
        return cluster.primaries().stream()
                .flatMap(node -> recordKeys(node).stream())
                .map(cluster::slotOf)
                .toList();
    }

    /** Returns the keys of the hashes of job records on a server. */
    public static List<String> recordKeys(LocalServer server) {
        return server.call("KEYS", "*:jobs");
    }
}
