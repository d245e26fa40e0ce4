package dev.holdfast.examples;

import dev.holdfast.Holdfast;
import dev.holdfast.JobOptions;
import dev.holdfast.JobQueue;
import dev.holdfast.Schedule;
import dev.holdfast.Schedule.Overlap;
import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;

/** A cron schedule across a change of the clocks, and a fixed interval. */
final class Recurring {
    private Recurring() {}

    static void run(String url, PrintStream out) throws InterruptedException {
        try (Holdfast holdfast = Holdfast.connect(url)) {
            JobQueue<String> reports = holdfast.queue("reports", String.class);
            Schedule mornings = Schedule.cron("30 2 * * *").zone(ZoneId.of("Europe/Berlin"));
            reports.schedules()
                    .put("daily", mornings, "sales", JobOptions.defaults().priority(10));
            reports.schedules()
                    .put("pulse", Schedule.every(Duration.ofMillis(200)).overlap(Overlap.SKIP), "ping");

            mornings.ticksAfter(Instant.parse("2026-03-28T00:00:00Z")).limit(3).forEach(out::println);

            holdfast.worker().handle(reports, job -> {}).start();
            Examples.waitUntil(() -> reports.stats().completed() >= 3);
            reports.schedules().list().forEach(info -> out.println(info.name() + ": " + info.schedule()));
        }
    }
}
