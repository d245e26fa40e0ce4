package dev.holdfast.benchmarks.measure;

import java.util.List;
import java.util.function.ToDoubleFunction;

/** One quantity over several rounds. */
public record Figure(double median, double lowest, double highest) {

    /** Reads the quantity from each of one or more rounds. */
    public static <T> Figure of(List<T> rounds, ToDoubleFunction<? super T> quantity) {
        double[] values = rounds.stream().mapToDouble(quantity).sorted().toArray();
        int last = values.length - 1;
        return new Figure((values[last / 2] + values[(last + 1) / 2]) / 2, values[0], values[last]);
    }

    /** Returns the ratio of the medians. */
    public double over(Figure other) {
        return median / other.median;
    }
}
