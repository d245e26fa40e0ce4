package dev.holdfast.dashboard.internal.read;

import dev.holdfast.internal.util.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Optional;

/** Figures and times as people read them. */
public final class Formats {
    private static final DateTimeFormatter UTC = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private Formats() {}

    public static String count(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    /** Returns a count with a noun that takes an s in the plural. */
    public static String count(long count, String noun) {
        return count(count) + " " + noun + (count == 1 ? "" : "s");
    }

    public static String rate(double perSecond) {
        if (perSecond == 0 || perSecond >= 100) {
            return count(Math.round(perSecond));
        }
        return perSecond < 0.01 ? "<0.01" : String.format(Locale.ROOT, perSecond < 0.1 ? "%.2f" : "%.1f", perSecond);
    }

    public static String bytes(long bytes) {
        if (bytes < 1024) {
            return count(bytes, "byte");
        }
        boolean large = bytes >= 1024 * 1024;
        return String.format(Locale.ROOT, "%.1f %s", bytes / (large ? 1024.0 * 1024 : 1024.0), large ? "MiB" : "KiB");
    }

    public static String relative(Instant time) {
        long ahead = Duration.between(Instant.now(), time).toMillis();
        if (Math.abs(ahead) < 1000) {
            return "just now";
        }
        return ahead > 0 ? "in " + Durations.twoUnits(ahead) : Durations.twoUnits(-ahead) + " ago";
    }

    public static String utc(Instant time) {
        return UTC.format(time);
    }

    /** Writes the ISO 8601 instants in a sentence as {@link #utc} does. */
    public static String withReadableTimes(String sentence) {
        return sentence.replaceAll("\\b(\\d{4}-\\d\\d-\\d\\d)T(\\d\\d:\\d\\d:\\d\\d)Z(?= \\()", "$1 $2 UTC");
    }

    /** Turns {@code maxLength} or {@code NO_WORKER} into words, the first with a capital. */
    public static String label(Object name) {
        String words = name.toString().replaceAll("(?<=[a-z])(?=[A-Z])|_", " ").toLowerCase(Locale.ROOT);
        return words.substring(0, 1).toUpperCase(Locale.ROOT) + words.substring(1);
    }

    /** Returns a constant's name as it is written in a URL or a style sheet. */
    public static String slug(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Returns the constant that {@link #slug} writes so. */
    public static <E extends Enum<E>> Optional<E> fromSlug(Class<E> type, String slug) {
        return EnumSet.allOf(type).stream()
                .filter(each -> slug(each).equals(slug))
                .findFirst();
    }

    /** Leaves out the package of the exception that an error starts with. */
    public static String shortError(String error) {
        return error.replaceFirst("^(?:[a-z_][\\w$]*\\.)++(?=[A-Z][\\w$]*(?::|$))", "");
    }
}
