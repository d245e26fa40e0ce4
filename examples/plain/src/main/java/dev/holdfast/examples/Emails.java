package dev.holdfast.examples;

import dev.holdfast.Holdfast;
import dev.holdfast.JobOptions;
import dev.holdfast.JobQueue;
import java.io.PrintStream;
import java.time.Duration;

/** The smallest whole program: a queue, two jobs and a worker. */
final class Emails {
    private Emails() {}

    static void run(String url, PrintStream out) throws InterruptedException {
        record Email(String to, String subject) {}

        Holdfast holdfast = Holdfast.connect(url);
        JobQueue<Email> emails = holdfast.queue("emails", Email.class);
        emails.enqueue(new Email("a@example.com", "Welcome"));
        emails.enqueue(new Email("a@example.com", "Tips"), JobOptions.defaults().delay(Duration.ofSeconds(1)));

        holdfast.worker()
                .handle(emails, job -> out.println("Sending " + job.payload().subject()))
                .start();

        Examples.waitUntil(() -> emails.stats().isDrained());
        holdfast.close();
    }
}
