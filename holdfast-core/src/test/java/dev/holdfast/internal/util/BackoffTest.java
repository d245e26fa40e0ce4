package dev.holdfast.internal.util;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BackoffTest {
    private static final Duration FIRST = Duration.ofMillis(100);
    private static final Duration LONGEST = Duration.ofSeconds(1);

    @Test
    void waitsDoubleUpToTheLongestWhateverCountIsStored() {
        assertThat(IntStream.of(-1, 0, 1, 3, 4, Integer.MAX_VALUE)
                        .mapToObj(failures ->
                                Backoff.delay(FIRST, LONGEST, failures, 0).toMillis()))
                .containsExactly(100L, 100L, 200L, 800L, 1_000L, 1_000L);
    }

    @Test
    void resetStartsAgainFromTheFirstWait() {
        Backoff backoff = new Backoff(FIRST, LONGEST);
        IntStream.range(0, 100).forEach(failure -> backoff.next());
        assertThat(backoff.next().toMillis()).isBetween(800L, 1_000L);

        backoff.reset();

        assertThat(backoff.next().toMillis()).isBetween(80L, 100L);
        assertThat(backoff.next().toMillis()).isBetween(160L, 200L);
    }
}
