package dev.holdfast.internal.util;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DurationsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0s       | less than a second | 0s    | 0s
            250ms    | less than a second | 250ms | 250ms
            1500ms   | 1s                 | 1.5s  | 1s
            90s      | 90s                | 1.5m  | 1m 30s
            90m      | 90m                | 1.5h  | 1h 30m
            3601s    | 1h                 | 1h    | 1h
            60h      | 2d                 | 2.5d  | 2d 12h
            1000d    | 1000d              | 1000d | 1,000d
            """)
    void durationIsWrittenExactlyOrForItsPlace(String exact, String roughly, String rounded, String twoUnits) {
        Duration duration = Durations.parse(exact);

        assertThat(Durations.text(duration)).isEqualTo(exact);
        assertThat(Durations.roughly(duration)).isEqualTo(roughly);
        assertThat(Durations.rounded(duration)).isEqualTo(rounded);
        assertThat(Durations.twoUnits(duration.toMillis())).isEqualTo(twoUnits);
    }
}
