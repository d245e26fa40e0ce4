package dev.holdfast.dashboard.internal.read;

import dev.holdfast.admin.History;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A point of the charts, for one source or summed over several. */
public record Sample(
        Instant time,
        double completedPerSecond,
        double failedPerSecond,
        long backlog,
        long waitingMillis,
        boolean estimated) {

    /** Returns the points, oldest first. There is always one, for this instant. */
    static List<Sample> of(History history) {
        return history.points().stream()
                .map(point -> new Sample(
                        point.time(),
                        rounded(point.completedPerSecond()),
                        rounded(point.failedPerSecond()),
                        point.backlog(),
                        point.waitingTime().toMillis(),
                        point.isEstimated()))
                .toList();
    }

    static List<Sample> sum(List<List<Sample>> histories) {
        // Each was read at an instant of its own, so an interval may have ended in between. Only the later ones have
        // it.
        Sample latest =
                histories.stream().map(Sample::last).reduce(Sample::plus).orElse(null);
        if (latest == null) {
            return List.of();
        }
        Map<Instant, Sample> byTime = new TreeMap<>();
        histories.stream()
                .flatMap(history -> history.subList(0, history.size() - 1).stream())
                .filter(sample -> sample.time.isBefore(latest.time))
                .forEach(sample -> byTime.merge(sample.time, sample, Sample::plus));
        List<Sample> sums = new ArrayList<>(byTime.values());
        sums.add(latest);
        return sums;
    }

    public static Sample last(List<Sample> history) {
        return history.get(history.size() - 1);
    }

    private Sample plus(Sample other) {
        return new Sample(
                time.isBefore(other.time) ? time : other.time,
                rounded(completedPerSecond + other.completedPerSecond),
                rounded(failedPerSecond + other.failedPerSecond),
                backlog + other.backlog,
                Math.max(waitingMillis, other.waitingMillis),
                estimated && other.estimated);
    }

    private static double rounded(double rate) {
        return Math.round(rate * 1000) / 1000.0;
    }
}
