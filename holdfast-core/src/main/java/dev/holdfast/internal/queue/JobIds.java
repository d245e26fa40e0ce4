package dev.holdfast.internal.queue;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.concurrent.TimeUnit;

/** Job ids, as {@code queue/core/jobs.lua} makes them: microseconds in 13 hex digits, then the partition in 3. */
final class JobIds {
    static final int LENGTH = 16;
    static final int PARTITIONS = 4_096;

    private static final int SEQUENCE_DIGITS = 13;
    private static final long LAST_SEQUENCE = (1L << (4 * SEQUENCE_DIGITS)) - 1;
    private static final HexFormat HEX = HexFormat.of();

    private JobIds() {}

    static String of(long sequence, int partition) {
        return HEX.toHexDigits(sequence * PARTITIONS + partition);
    }

    static String suffix(int partition) {
        return HEX.toHexDigits(partition, LENGTH - SEQUENCE_DIGITS);
    }

    /** Returns the partition that an id names, or -1 if the text is not an id. */
    static int partitionOf(String id) {
        boolean wellFormed = id.length() == LENGTH && id.chars().allMatch(HexFormat::isHexDigit);
        return wellFormed ? HexFormat.fromHexDigits(id, SEQUENCE_DIGITS, LENGTH) : -1;
    }

    static Instant arrival(String id) {
        return timeOf(HexFormat.fromHexDigitsToLong(id, 0, SEQUENCE_DIGITS));
    }

    static Instant timeOf(long sequence) {
        return Instant.EPOCH.plus(sequence, ChronoUnit.MICROS);
    }

    static long sequenceAt(Instant time) {
        return Math.min(TimeUnit.MICROSECONDS.convert(Duration.between(Instant.EPOCH, time)), LAST_SEQUENCE);
    }

    /** Returns the revision, as {@code queue/features/revisions.lua} has them, of a job enqueued at this time. */
    static String revisionAt(Instant time) {
        return HEX.toHexDigits(sequenceAt(time), SEQUENCE_DIGITS);
    }
}
