package dev.holdfast.consumer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfast.RetryPolicy;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RetryPolicyTest {
    private static final RetryPolicy EXPONENTIAL = RetryPolicy.exponential(Duration.ofSeconds(1), Duration.ofHours(1));

    @Test
    void backoffDoublesUpToItsCapAndNeverOverflows() {
        assertThat(IntStream.of(1, 2, 3, 13, 100, Integer.MAX_VALUE).mapToObj(EXPONENTIAL.jitter(0)::backoffAfter))
                .extracting(Duration::toSeconds)
                .containsExactly(1L, 2L, 4L, 3_600L, 3_600L, 3_600L);
        assertThat(RetryPolicy.fixed(Duration.ZERO).backoffAfter(5_000)).isZero();
    }

    @Test
    void jitterSpreadsWaitsBelowTheCap() {
        List<Duration> waits =
                Stream.generate(() -> EXPONENTIAL.backoffAfter(50)).limit(200).toList();

        assertThat(waits).allSatisfy(wait -> assertThat(wait).isBetween(Duration.ofMinutes(48), Duration.ofHours(1)));
        assertThat(Set.copyOf(waits)).hasSizeGreaterThan(100);
    }

    @Test
    void badValuesAreRefusedByName() {
        assertThatThrownBy(() -> EXPONENTIAL.maxAttempts(0)).hasMessage("maxAttempts must be at least 1, but is 0.");
        assertThatThrownBy(() -> EXPONENTIAL.jitter(Double.NaN)).hasMessageContaining("jitter");
        assertThatThrownBy(() -> RetryPolicy.fixed(Duration.ofSeconds(-1))).hasMessageContaining("-1s");
        assertThatThrownBy(() -> RetryPolicy.exponential(Duration.ofMinutes(1), Duration.ofSeconds(1)))
                .hasMessageContaining("cap (1s)");
    }
}
