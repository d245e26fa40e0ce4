package dev.holdfast.benchmarks.measure;

import java.util.List;
import java.util.stream.IntStream;

/** Payloads, of 100 bytes by default. Each starts with its job's number, so that a lost or repeated job shows. */
public final class Payloads {
    static final int BYTES = 100;

    private static final int DIGITS = 10;

    /** Gives every number the same width, at far less cost than formatting it. */
    private static final int OFFSET = 1_000_000_000;

    private static final String FILLER = "x".repeat(BYTES - DIGITS);

    private Payloads() {}

    /** Returns the payload of the job with this number. */
    public static String of(int number) {
        return (OFFSET + number) + FILLER;
    }

    /** Returns the payloads of at most {@code size} jobs, numbered from {@code first} and below {@code end}. */
    public static List<String> batch(int first, int size, int end) {
        return batch(first, size, end, BYTES);
    }

    /** As {@link #batch(int, int, int)}, with payloads of this many bytes. */
    public static List<String> batch(int first, int size, int end, int bytes) {
        String filler = "x".repeat(bytes - DIGITS);
        return IntStream.range(first, Math.min(first + size, end))
                .mapToObj(number -> (OFFSET + number) + filler)
                .toList();
    }

    /** Returns the number of the job with this payload. */
    public static int numberOf(String payload) {
        return Integer.parseInt(payload, 0, DIGITS, 10) - OFFSET;
    }
}
