package dev.holdfast.internal.queue.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.internal.util.Json;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DueTicksTest {
    /** Times are in seconds, and the first tick that is due is at 100. */
    @ParameterizedTest
    @CsvSource(textBlock = """
            # missed, every, firedAt, now, jobs, next
            ONE,      1,     103,     103, 4,    104
            SKIP,     1,     102,     103, 4,    104
            ONE,      1,     99,      103, 1,    104
            ONE,      1,     ,        103, 1,    104
            ONE,      1,     110,     110, 1,    111
            SKIP,     1,     99,      103, 0,    104
            SKIP,     60,    40,      109, 1,    160
            SKIP,     60,    40,      110, 0,    160
            """)
    void ticksAreMissedInDowntimeButNotWhileAWorkerIsOnlySlow(
            String missed, long every, Long firedAt, long now, int jobs, long next) {
        Json entry = new Json()
                .put("every", every * 1_000)
                .put("missed", missed)
                .put("overlap", "ALLOW")
                .put("next", 100_000)
                .put("firedAt", firedAt == null ? null : firedAt * 1_000);

        DueTicks due = DueTicks.of(new StoredSchedule("a", entry.toString()), Instant.ofEpochSecond(now));

        assertThat(due.ticks()).hasSize(jobs);
        assertThat(due.next()).isEqualTo(Instant.ofEpochSecond(next));
    }
}
