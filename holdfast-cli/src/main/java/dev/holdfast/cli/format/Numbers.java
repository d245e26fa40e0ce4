package dev.holdfast.cli.format;

import java.math.BigDecimal;
import java.util.Locale;

/** Spells numbers the same way in every locale. */
public final class Numbers {
    private static final double SMALLEST_WITHOUT_EXPONENT = 1e-7;
    private static final double LARGEST_WITHOUT_EXPONENT = 1e21;

    private Numbers() {}

    /** Returns a number such as {@code 12,500}. */
    public static String grouped(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    /** Returns a phrase such as {@code 1 job} or {@code 2,000 jobs}. */
    public static String count(long number, String one, String many) {
        return grouped(number) + " " + (number == 1 ? one : many);
    }

    /** Returns a number with a fixed count of decimals. */
    public static String decimal(double number, int decimals) {
        return String.format(Locale.ROOT, "%." + decimals + "f", number);
    }

    /** Returns a sorted set's score in a form that reads back as the same number: 96, 0.1, 1e+300 or inf. */
    public static String score(double score) {
        if (Double.isInfinite(score)) {
            return score > 0 ? "inf" : "-inf";
        }
        BigDecimal digits = BigDecimal.valueOf(score).stripTrailingZeros();
        boolean inFull = Math.abs(score) >= SMALLEST_WITHOUT_EXPONENT && Math.abs(score) < LARGEST_WITHOUT_EXPONENT;
        return inFull ? digits.toPlainString() : digits.toString().replace('E', 'e');
    }
}
