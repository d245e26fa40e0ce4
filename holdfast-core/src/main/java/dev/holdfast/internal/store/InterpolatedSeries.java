package dev.holdfast.internal.store;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A value over time, in straight lines between the times at which it is known. Before the first it is zero. */
final class InterpolatedSeries {
    private final NavigableMap<Long, Double> known = new TreeMap<>();

    void put(long time, double value) {
        known.put(time, value);
    }

    double at(long time) {
        Map.Entry<Long, Double> before = known.floorEntry(time);
        Map.Entry<Long, Double> after = known.higherEntry(time);
        if (before == null || after == null) {
            return before == null ? 0 : before.getValue();
        }
        double share = (double) (time - before.getKey()) / (after.getKey() - before.getKey());
        return before.getValue() + share * (after.getValue() - before.getValue());
    }
}
