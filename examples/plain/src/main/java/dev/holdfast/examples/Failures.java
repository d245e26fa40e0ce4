package dev.holdfast.examples;

import dev.holdfast.Handler;
import dev.holdfast.HandlerOptions;
import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.PermanentFailure;
import dev.holdfast.RetryPolicy;
import dev.holdfast.Worker;
import dev.holdfast.admin.DeadLetter;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;

/** A job that needs a retry, and one that no retry can help. */
final class Failures {
    private Failures() {}

    static void run(String url, PrintStream out) throws InterruptedException {
        try (Holdfast holdfast = Holdfast.connect(url)) {
            JobQueue<String> pages = holdfast.queue("pages", String.class);
            pages.enqueueAll(List.of("/flaky", "/gone"));

            Handler<String> fetch = job -> {
                if (job.payload().equals("/gone")) {
                    throw new PermanentFailure("404");
                }
                if (job.attempt() < 3) {
                    throw new IOException("503");
                }
                out.println("Fetched " + job.payload() + " on attempt " + job.attempt());
            };
            HandlerOptions options = HandlerOptions.defaults()
                    .retry(RetryPolicy.exponential(Duration.ofMillis(100), Duration.ofMinutes(5))
                            .maxAttempts(5))
                    .timeout(Duration.ofSeconds(30));
            Worker worker = holdfast.worker()
                    .concurrency(32)
                    .handle(pages, options, fetch)
                    .start();

            Examples.waitUntil(() -> pages.stats().isDrained());
            worker.close();

            for (DeadLetter dead : pages.deadLetters().list(100)) {
                out.println("Dead: " + dead.error().lines().findFirst().orElseThrow());
            }
            out.println("Sent back: " + pages.deadLetters().retryAll());
        }
    }
}
