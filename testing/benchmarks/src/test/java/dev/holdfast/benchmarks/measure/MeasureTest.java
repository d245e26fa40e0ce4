package dev.holdfast.benchmarks.measure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.server.LocalServer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The arithmetic behind the report, which a smoke run cannot tell from wrong arithmetic. */
class MeasureTest {
    @Test
    void payloadHas100BytesAndKeepsItsNumber() {
        assertThat(Payloads.of(0)).hasSize(100);
        assertThat(Payloads.of(4_999_999)).hasSize(100);
        assertThat(Payloads.numberOf(Payloads.of(4_999_999))).isEqualTo(4_999_999);
    }

    @Test
    void repeatedJobDoesNotHideALostOne() {
        Tally tally = new Tally(65);
        IntStream.range(0, 64).forEach(tally::count);
        tally.count(0);

        assertThat(tally.missing()).isEqualTo(1);
        assertThat(tally.repeats()).isEqualTo(1);
    }

    @Test
    void figureIsTheMedianWithItsSpread() {
        assertThat(Figure.of(List.of(9, 1, 2), Integer::doubleValue)).isEqualTo(new Figure(2, 1, 9));
        assertThat(Figure.of(List.of(9, 1, 2, 4), Integer::doubleValue)).isEqualTo(new Figure(3, 1, 9));
    }

    @Test
    void percentilesGoByNearestRank() {
        Latencies latencies =
                new Latencies(IntStream.range(0, 200).mapToObj(i -> 200.0 - i).toList(), 0);

        assertThat(latencies.percentile(50)).isEqualTo(100);
        assertThat(latencies.percentile(99)).isEqualTo(198);
        assertThat(latencies.countAbove(198)).isEqualTo(2);
    }

    @Test
    void recoveryThatEndedBeforeTheSamplesIsOneLongPause() {
        RecoveryWatch watch = new RecoveryWatch(1);
        watch.count(0);
        long from = System.nanoTime() + 1;

        assertThat(watch.between(from, from + 2_000_000_000L)).isEqualTo(new RecoveryWatch.Progress(0, 2_000));
    }

    @Test
    void roundThatEndsTooSoonIsRunAgainWithMoreJobs() throws InterruptedException {
        // Its warm-up is a single run, which is 3,000 times as slow as all the later ones.
        AtomicBoolean cold = new AtomicBoolean(true);
        Candidate entrant = new Candidate(
                "slow at first",
                TunedSetting.of("gear", 1),
                (jobs, gear) -> new Outcome(jobs, jobs / (cold.getAndSet(false) ? 100.0 : 300_000.0), 0));
        try (LocalServer server = LocalServer.start();
                RedisProbe redis = new RedisProbe(server.url())) {
            CandidateResult standing = new Comparison(redis, new RunSize(1, Duration.ofMillis(500), false))
                    .run(entrant)
                    .get(0);

            assertThat(standing.jobs()).isBetween(149_999L, 150_000L);
        }
    }

    @Test
    void raceRunsAtTheBestSettingAndKeepsTheErrorsOfTheSweep() throws InterruptedException {
        Candidate entrant = new Candidate(
                "fastest at 1, faulty at 3",
                TunedSetting.of("gear", 1, 2, 3),
                (jobs, gear) -> new Outcome(jobs, gear, gear == 3 ? 7 : 0));
        try (LocalServer server = LocalServer.start();
                RedisProbe redis = new RedisProbe(server.url())) {
            CandidateResult standing = new Comparison(redis, new RunSize(3, Duration.ofMillis(100), false))
                    .run(entrant)
                    .get(0);

            assertThat(standing.setting()).isEqualTo(1);
            assertThat(standing.errors()).isEqualTo(7);
        }
    }
}
