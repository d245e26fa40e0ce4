package dev.holdfast.redis;

import static dev.holdfast.support.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.Claim;
import dev.holdfast.ClaimOptions;
import dev.holdfast.Holdfast;
import dev.holdfast.Job;
import dev.holdfast.JobQueue;
import dev.holdfast.QueueOptions;
import dev.holdfast.QueueStats;
import dev.holdfast.support.Waits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The steps that the tests of topologies share. */
final class Jobs {
    private Jobs() {}

    static JobQueue<String> partitioned(Holdfast holdfast, int partitions) {
        return holdfast.queue("work", String.class, QueueOptions.defaults().partitions(partitions));
    }

    /** Returns payloads that sort in the order of their numbers. */
    static List<String> numbered(String prefix, int count) {
        return IntStream.range(0, count)
                .mapToObj(number -> "%s-%05d".formatted(prefix, number))
                .toList();
    }

    /** Claims and completes jobs until none is ready, and returns them in the order in which they came. */
    static List<Job<String>> takeAll(JobQueue<String> queue, int atATime) {
        List<Job<String>> taken = new ArrayList<>();
        ClaimOptions patient = ClaimOptions.defaults().lease(Waits.DEADLINE);
        while (true) {
            List<Claim<String>> claims = queue.claim(atATime, Duration.ZERO, patient);
            if (claims.isEmpty()) {
                return taken;
            }
            assertThat(claims).hasSizeLessThanOrEqualTo(atATime).allMatch(Claim::complete);
            claims.forEach(claim -> taken.add(claim.job()));
        }
    }

    static void awaitDrained(JobQueue<?> queue, long completed) {
        eventually()
                .untilAsserted(() -> assertThat(queue.stats())
                        .matches(QueueStats::isDrained)
                        .returns(completed, QueueStats::completed));
    }
}
