package dev.holdfast.benchmarks.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

class GaugeTest {
    @Test
    void warmUpAndOneSpikeAreFlat() {
        assertThat(after(1, 5, 9, 10, 10, 10, 10, 50, 10).isFlat()).isTrue();
    }

    @Test
    void steadyRiseIsGrowth() {
        Gauge gauge = after(1, 2, 3, 4, 5, 6, 7, 8, 9);

        assertThat(gauge.growth()).isEqualTo(3);
        assertThat(gauge.isFlat()).isFalse();
    }

    private static Gauge after(double... readings) {
        Gauge gauge = new Gauge("level", 1, DoubleStream.of(readings).iterator()::nextDouble);
        DoubleStream.of(readings).forEach(reading -> gauge.read());
        return gauge;
    }
}
