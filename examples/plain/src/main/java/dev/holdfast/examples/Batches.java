package dev.holdfast.examples;

import dev.holdfast.BatchHandler;
import dev.holdfast.Holdfast;
import dev.holdfast.Job;
import dev.holdfast.JobQueue;
import dev.holdfast.PermanentFailure;
import dev.holdfast.Worker;
import java.io.PrintStream;
import java.util.List;

/** Several jobs in one call, one of which fails. */
final class Batches {
    private Batches() {}

    static void run(String url, PrintStream out) throws InterruptedException {
        try (Holdfast holdfast = Holdfast.connect(url)) {
            JobQueue<String> documents = holdfast.queue("documents", String.class);
            documents.enqueueAll(List.of("manual", "", "changelog"));

            BatchHandler<String> index = batch -> {
                out.println("Indexing " + batch.payloads());
                for (Job<String> job : batch.jobs()) {
                    if (job.payload().isBlank()) {
                        batch.fail(job, new PermanentFailure("empty document"));
                    }
                }
            };
            Worker worker =
                    holdfast.worker().handleBatches(documents, 100, index).start();

            Examples.waitUntil(() -> documents.stats().isDrained());
            worker.close();
            out.println("Completed: " + documents.stats().completed());
        }
    }
}
