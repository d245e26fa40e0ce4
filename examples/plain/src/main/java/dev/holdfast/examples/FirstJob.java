package dev.holdfast.examples;

import dev.holdfast.Holdfast;
import dev.holdfast.Job;
import dev.holdfast.JobQueue;
import dev.holdfast.Worker;
import java.io.IOException;

public final class FirstJob {
    record Email(String to, String subject) {}

    public static void main(String[] args) throws InterruptedException {
        Holdfast holdfast = Holdfast.connect(args[0]);
        JobQueue<Email> emails = holdfast.queue("emails", Email.class);

        emails.enqueue(new Email("a@example.com", "Welcome"));

        Worker worker = holdfast.worker().handle(emails, FirstJob::send).start();
        worker.await();
    }

    private static void send(Job<Email> job) throws IOException {
        if (job.attempt() == 1) {
            throw new IOException("The mail server is busy.");
        }
        System.out.println("Sent " + job.payload().subject() + " at attempt " + job.attempt());
    }
}
