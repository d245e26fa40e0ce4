package dev.holdfast.internal.util;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Durations as messages and scripts need them. */
public final class Durations {
    private static final long[] UNIT_MILLIS = {86_400_000, 3_600_000, 60_000, 1_000};
    private static final String[] UNIT_NAMES = {"d", "h", "m", "s"};

    private Durations() {}

    /** Returns text such as {@code 250ms} or {@code 10s}, in the largest unit that is exact. */
    public static String text(Duration duration) {
        long millis = TimeUnit.MILLISECONDS.convert(duration);
        for (int i = 0; i < UNIT_MILLIS.length; i++) {
            if (millis != 0 && millis % UNIT_MILLIS[i] == 0) {
                return millis / UNIT_MILLIS[i] + UNIT_NAMES[i];
            }
        }
        return millis + "ms";
    }

    /** Returns text for people, rounded down to the largest unit of which there are at least two, or to seconds. */
    public static String roughly(Duration duration) {
        ChronoUnit unit = Stream.of(ChronoUnit.DAYS, ChronoUnit.HOURS, ChronoUnit.MINUTES)
                .filter(large -> duration.dividedBy(large.getDuration()) >= 2)
                .findFirst()
                .orElse(ChronoUnit.SECONDS);
        return duration.toSeconds() < 1 ? "less than a second" : text(duration.truncatedTo(unit));
    }

    public static Duration min(Duration a, Duration b) {
        return a.compareTo(b) <= 0 ? a : b;
    }

    public static Duration max(Duration a, Duration b) {
        return a.compareTo(b) >= 0 ? a : b;
    }

    /** Returns the shorter of two waits, where an empty one is "no reason to come back". */
    public static Optional<Duration> sooner(Optional<Duration> a, Optional<Duration> b) {
        return a.isPresent() && b.isPresent() ? Optional.of(min(a.get(), b.get())) : a.or(() -> b);
    }

    /** Returns whole milliseconds, rounded up so that nothing falls due early. */
    public static long ceilMillis(Duration duration) {
        return duration.plusNanos(999_999).toMillis();
    }
}
