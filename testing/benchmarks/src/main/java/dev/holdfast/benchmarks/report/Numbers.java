package dev.holdfast.benchmarks.report;

import dev.holdfast.benchmarks.measure.Figure;
import java.util.Locale;

/** Numbers as the report shows them, whatever the machine's locale. */
public final class Numbers {
    private Numbers() {}

    /** Returns an exact count, such as "12,500". */
    public static String count(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    /** Returns a measurement, with fewer decimals the larger it is. */
    public static String value(double value) {
        double size = Math.abs(value);
        int decimals = size >= 100 ? 0 : size >= 10 ? 1 : 2;
        return String.format(Locale.ROOT, "%,." + decimals + "f", value);
    }

    /** Returns the median, followed by the lowest and highest round if they differ. */
    public static String figure(Figure figure) {
        String lowest = value(figure.lowest());
        String highest = value(figure.highest());
        return value(figure.median()) + (lowest.equals(highest) ? "" : " (" + lowest + " to " + highest + ")");
    }
}
