package app;

import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.Schedule;
import java.io.IOException;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Runs a job that fails once, with nothing but the core. */
public final class Main {
    record Email(String to, Instant writtenAt, Optional<String> subject) {}

    public static void main(String[] args) throws Exception {
        try (Holdfast holdfast = Holdfast.connect(System.getenv("REDIS_URL"))) {
            JobQueue<Email> emails = holdfast.queue("emails", Email.class);
            Email email = new Email("a@example.com", Instant.now(), Optional.of("Welcome"));
            emails.enqueue(email);
            // A schedule loads the cron library.
            emails.schedules().put("leap-day", Schedule.cron("0 0 29 2 *"), email);
            emails.schedules().remove("leap-day");

            CompletableFuture<Integer> sent = new CompletableFuture<>();
            holdfast.worker()
                    .handle(emails, job -> {
                        if (job.attempt() == 1) {
                            throw new IOException("The mail server is down.");
                        }
                        if (job.payload().equals(email)) {
                            sent.complete(job.attempt());
                        }
                    })
                    .start();
            System.out.println("Sent at attempt " + sent.get(1, TimeUnit.MINUTES));
        }
    }
}
