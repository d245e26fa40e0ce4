package dev.holdfast.internal.queue;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;

/** Job ids, as {@code queue/include/jobs.lua} makes them: microseconds in 13 hex digits, then the partition in 3. */
final class JobIds {
    static final int LENGTH = 16;

    private static final int SEQUENCE_DIGITS = 13;
    private static final HexFormat HEX = HexFormat.of();

    private JobIds() {}

    static String of(long sequence) {
        return HEX.toHexDigits(sequence << (4 * (LENGTH - SEQUENCE_DIGITS)));
    }

    static Instant arrival(String id) {
        return Instant.EPOCH.plus(HexFormat.fromHexDigitsToLong(id, 0, SEQUENCE_DIGITS), ChronoUnit.MICROS);
    }
}
