package dev.holdfast.quickstart;

import dev.holdfast.Job;
import dev.holdfast.JobQueue;
import dev.holdfast.spring.JobHandler;
import dev.holdfast.spring.QueueName;
import java.io.IOException;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

@SpringBootApplication
public class MailApplication {
    record Email(String to, String subject) {}

    public static void main(String[] args) {
        SpringApplication.run(MailApplication.class, args);
    }

    @Bean
    ApplicationRunner welcome(@QueueName("emails") JobQueue<Email> emails) {
        return args -> emails.enqueue(new Email("a@example.com", "Welcome"));
    }

    @JobHandler(queue = "emails")
    void send(Email email, Job<Email> job) throws IOException {
        if (job.attempt() == 1) {
            throw new IOException("The mail server is busy.");
        }
        System.out.println("Sent " + email.subject() + " at attempt " + job.attempt());
    }
}
