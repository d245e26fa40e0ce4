package dev.holdfast.examples;

import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.Worker;
import dev.holdfast.admin.Finding;
import dev.holdfast.micrometer.JobMetrics;
import dev.holdfast.micrometer.JobTracing;
import dev.holdfast.micrometer.SourceMetrics;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.PrintStream;

/** Metrics, tracing, the health check and the doctor. */
final class Monitoring {
    private Monitoring() {}

    static void run(String url, PrintStream out) throws InterruptedException {
        PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        ObservationRegistry observations = ObservationRegistry.create();

        JobMetrics metrics = new JobMetrics(registry);
        Holdfast holdfast = Holdfast.builder()
                .url(url)
                .listener(metrics)
                .interceptor(metrics)
                .interceptor(new JobTracing(observations))
                .build();

        try (holdfast) {
            JobQueue<String> emails = holdfast.queue("emails", String.class);
            emails.enqueue("Welcome");
            Worker worker = holdfast.worker().handle(emails, job -> {}).start();
            printWhenScraped(registry, "holdfast_outcomes_total{group=\"\",outcome=\"completed\"", out);

            SourceMetrics gauges = new SourceMetrics(holdfast);
            gauges.bindTo(registry);

            try (gauges) {
                printWhenScraped(registry, "holdfast_events_total{event=\"completed\"", out);
            }

            out.println("Health: " + worker.health().status());

            for (Finding finding : holdfast.doctor()) {
                if (finding.level() == Finding.Level.DANGER) {
                    out.println(finding.check() + ": " + finding.text());
                }
            }
        }
    }

    private static void printWhenScraped(PrometheusMeterRegistry registry, String series, PrintStream out)
            throws InterruptedException {
        Examples.waitUntil(
                () -> registry.scrape().lines().anyMatch(line -> line.startsWith(series) && line.endsWith(" 1.0")));
        registry.scrape().lines().filter(line -> line.startsWith(series)).forEach(out::println);
    }
}
