package dev.holdfast.examples;

import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.QueueOptions;
import dev.holdfast.server.LocalCluster;
import dev.holdfast.server.ServerSettings;
import java.io.PrintStream;
import java.util.Collections;

/** One queue over three primaries, with each enqueue confirmed by a replica. */
final class Cluster {
    private Cluster() {}

    /** Starts a cluster of its own, in place of the single server that the other examples use. */
    static void run(PrintStream out) throws InterruptedException {
        try (LocalCluster cluster = LocalCluster.start(3, 1, ServerSettings.of())) {
            String url = cluster.url();

            Holdfast holdfast = Holdfast.connect(url);
            JobQueue<String> clicks = holdfast.queue(
                    "clicks", String.class, QueueOptions.defaults().partitions(12));

            clicks.enqueueAll(Collections.nCopies(1_200, "click"));
            holdfast.worker().handle(clicks, job -> {}).start();
            Examples.waitUntil(() -> clicks.stats().isDrained());
            out.println("Completed: " + clicks.stats().completed());
            out.println("Audit: " + clicks.audit());
            holdfast.close();
        }
    }
}
