package dev.holdfast.examples;

import dev.holdfast.Holdfast;
import dev.holdfast.JobOptions;
import dev.holdfast.JobQueue;
import dev.holdfast.QueueFullException;
import dev.holdfast.QueueOptions;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;

/** Order keys and limits. */
final class Flow {
    private Flow() {}

    static void run(String url, PrintStream out) throws InterruptedException {
        try (Holdfast holdfast = Holdfast.connect(url)) {
            QueueOptions limits = QueueOptions.defaults()
                    .rateLimit(100, Duration.ofSeconds(1))
                    .maxActive(5)
                    .maxLength(3);
            JobQueue<String> steps = holdfast.queue("steps", String.class, limits);

            JobOptions ofOrder = JobOptions.defaults().orderKey("order:1042");
            steps.enqueueAll(List.of("reserve", "charge", "ship"), ofOrder);
            out.println("Blocked: " + steps.stats().blocked());

            try {
                steps.enqueue("invoice", ofOrder);
            } catch (QueueFullException full) {
                out.println("No room yet");
            }

            holdfast.worker().handle(steps, job -> out.println(job.payload())).start();
            steps.enqueue("invoice", ofOrder.waitForRoom(Duration.ofSeconds(30)));
            Examples.waitUntil(() -> steps.stats().isDrained());
        }
    }
}
