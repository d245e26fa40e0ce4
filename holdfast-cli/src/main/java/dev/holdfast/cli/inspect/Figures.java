package dev.holdfast.cli.inspect;

import dev.holdfast.GroupStats;
import dev.holdfast.JobQueue;
import dev.holdfast.QueueStats;
import dev.holdfast.cli.catalog.Selection;
import dev.holdfast.cli.format.Durations;
import dev.holdfast.cli.format.JsonLine;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The stats of a queue or a group, both for people and for programs, under the names of their accessors. */
record Figures(Map<String, String> text, JsonLine json) {

    static Figures of(JobQueue<?> queue) {
        QueueStats stats = queue.stats();
        Figures figures = new Figures(new LinkedHashMap<>(), new JsonLine());
        figures.text.put("queue", queue.name());
        figures.json.put("queue", queue.name());
        figures.add(stats.counts());
        figures.add("oldestReadyAge", stats.oldestReadyAge());
        return figures;
    }

    static Figures of(Selection.TopicGroup member) {
        GroupStats stats = member.group().stats();
        Figures figures = new Figures(new LinkedHashMap<>(), new JsonLine());
        figures.text.put("topic", member.topic());
        figures.text.put("group", member.group().name());
        figures.json.put("queue", member.topic()).put("group", member.group().name());
        figures.add(stats.counts());
        figures.add("longestIdle", stats.longestIdle());
        figures.json.put("lagExact", stats.isLagExact());
        if (!stats.isLagExact()) {
            figures.text.put("lag", "<=" + stats.lag());
        }
        return figures;
    }

    /** Returns a line for each figure. */
    List<String> lines() {
        int width = text.keySet().stream().mapToInt(String::length).max().orElseThrow();
        return text.entrySet().stream()
                .map(figure ->
                        figure.getKey() + " ".repeat(width + 2 - figure.getKey().length()) + figure.getValue())
                .toList();
    }

    private void add(Map<String, Long> counts) {
        counts.forEach((name, count) -> {
            text.put(name, count.toString());
            json.put(name, count.longValue());
        });
    }

    private void add(String name, Duration time) {
        text.put(name, Durations.rounded(time));
        json.put(name, time.toMillis());
    }
}
