package dev.holdfast.examples;

import dev.holdfast.Enqueued;
import dev.holdfast.Holdfast;
import dev.holdfast.JobOptions;
import dev.holdfast.JobOptions.OnDuplicate;
import dev.holdfast.JobQueue;
import dev.holdfast.QueueOptions;
import java.io.PrintStream;
import java.time.Duration;

/** Priorities with aging, a change of priority, and a unique key. */
final class PriorityQueue {
    private PriorityQueue() {}

    static void run(String url, PrintStream out) throws InterruptedException {
        try (Holdfast holdfast = Holdfast.connect(url)) {
            QueueOptions aging = QueueOptions.defaults().aging(Duration.ofMinutes(1));
            JobQueue<String> builds = holdfast.queue("builds", String.class, aging);

            builds.enqueue("nightly", JobOptions.defaults().priority(10));
            Enqueued release = builds.enqueue("release");
            builds.enqueue("hotfix", JobOptions.defaults().priority(-10));
            builds.changePriority(release.id(), -20);

            JobOptions latestOnly = JobOptions.defaults().uniqueKey("docs").onDuplicate(OnDuplicate.REPLACE);
            builds.enqueue("docs at revision 1", latestOnly);
            out.println(builds.enqueue("docs at revision 2", latestOnly).outcome());

            holdfast.worker()
                    .concurrency(1)
                    .handle(builds, job -> out.println(job.payload()))
                    .start();
            Examples.waitUntil(() -> builds.stats().isDrained());
        }
    }
}
