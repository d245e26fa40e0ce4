package dev.holdfast.examples;

import dev.holdfast.Claim;
import dev.holdfast.ClaimOptions;
import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;

/** A loop of one's own in place of a worker. */
final class Pull {
    private Pull() {}

    static void run(String url, PrintStream out) {
        try (Holdfast holdfast = Holdfast.connect(url)) {
            JobQueue<String> numbers = holdfast.queue("numbers", String.class);
            numbers.enqueueAll(List.of("12", "twelve", "7"));

            ClaimOptions options = ClaimOptions.defaults().lease(Duration.ofMinutes(1));
            for (Claim<String> claim : numbers.claim(50, Duration.ofSeconds(5), options)) {
                try {
                    out.println("Parsed " + Integer.parseInt(claim.job().payload()));
                    claim.complete();
                } catch (NumberFormatException e) {
                    claim.fail(e);
                }
            }

            out.println("To be retried: " + numbers.stats().retried());
        }
    }
}
