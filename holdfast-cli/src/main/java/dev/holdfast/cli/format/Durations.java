package dev.holdfast.cli.format;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.TypeConversionException;

/** Durations as people type them: {@code 250ms}, {@code 10s}, {@code 5m}, {@code 2h} or {@code 1d}. */
public final class Durations {
    private static final Pattern SYNTAX = Pattern.compile("(\\d+(?:\\.\\d+)?)([a-z]+)");

    /** Largest first. */
    private static final List<Unit> UNITS = List.of(
            new Unit("d", 86_400_000),
            new Unit("h", 3_600_000),
            new Unit("m", 60_000),
            new Unit("s", 1_000),
            new Unit("ms", 1));

    private Durations() {}

    /** Reads a duration. A number with no unit is refused, unless it is 0. */
    public static Duration parse(String text) {
        if (text.equals("0")) {
            return Duration.ZERO;
        }
        Matcher parts = SYNTAX.matcher(text);
        Unit unit = UNITS.stream()
                .filter(candidate -> parts.matches() && candidate.symbol().equals(parts.group(2)))
                .findFirst()
                .orElseThrow(() -> new TypeConversionException(
                        "'" + text + "' is not a duration. Write it like 250ms, 10s, 5m, 2h or 1d."));
        try {
            BigDecimal millis = new BigDecimal(parts.group(1)).multiply(BigDecimal.valueOf(unit.millis()));
            return Duration.ofMillis(millis.longValueExact());
        } catch (ArithmeticException e) {
            throw new TypeConversionException("'" + text + "' is too long, or not a whole number of milliseconds.");
        }
    }

    /** Writes a duration so that {@link #parse} reads it back. */
    public static String exact(Duration duration) {
        long millis = duration.toMillis();
        return UNITS.stream()
                .filter(unit -> millis != 0 && millis % unit.millis() == 0)
                .findFirst()
                .map(unit -> millis / unit.millis() + unit.symbol())
                .orElse("0s");
    }

    /** Writes a duration to be taken in at a glance, such as {@code 1.5h}. */
    public static String rounded(Duration duration) {
        long millis = duration.toMillis();
        return UNITS.stream()
                .filter(unit -> millis >= unit.millis())
                .findFirst()
                .map(unit -> Numbers.decimal((double) millis / unit.millis(), 1).replace(".0", "") + unit.symbol())
                .orElse("0s");
    }

    private record Unit(String symbol, long millis) {}
}
