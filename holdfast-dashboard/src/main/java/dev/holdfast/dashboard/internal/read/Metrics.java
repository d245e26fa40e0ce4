package dev.holdfast.dashboard.internal.read;

import dev.holdfast.Source;
import dev.holdfast.SourceId;
import dev.holdfast.internal.monitor.SourceFigures;
import dev.holdfast.internal.monitor.SourceFigures.Figure;
import dev.holdfast.internal.monitor.SourceFigures.Metric;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;

/**
 * The {@link SourceFigures} of every queue and group, in Prometheus' text format. Rendering them through Micrometer
 * would bring it and a Prometheus registry into every application with a dashboard.
 */
public final class Metrics {
    public static final String TYPE = "text/plain; version=0.0.4; charset=utf-8";

    private Metrics() {}

    public static String scrape(SourceLookup sources) {
        Map<Metric, StringBuilder> families = new EnumMap<>(Metric.class);
        for (Source<byte[]> source : sources.all()) {
            for (Figure figure : SourceFigures.read(source)) {
                families.computeIfAbsent(figure.metric(), Metrics::header).append(line(source.id(), figure));
            }
        }
        return String.join("", families.values());
    }

    private static StringBuilder header(Metric metric) {
        String type = metric.type == SourceFigures.Type.COUNTER ? "counter" : "gauge";
        return new StringBuilder(
                "# HELP %1$s %2$s\n# TYPE %1$s %3$s\n".formatted(name(metric), metric.description, type));
    }

    private static String line(SourceId source, Figure figure) {
        StringBuilder labels = new StringBuilder(label("source", source.name()) + ","
                + label("group", source.group().orElse("")));
        figure.labels().forEach((name, value) -> labels.append(',').append(label(name, value)));
        String value = figure.metric().type == SourceFigures.Type.TIME
                ? Double.toString(figure.value() / 1000.0)
                : Long.toString(figure.value());
        return "%s{%s} %s\n".formatted(name(figure.metric()), labels, value);
    }

    private static String name(Metric metric) {
        String name = "holdfast_" + metric.name().toLowerCase(Locale.ROOT);
        return switch (metric.type) {
            case GAUGE -> name;
            case COUNTER -> name + "_total";
            case TIME -> name + "_seconds";
        };
    }

    private static String label(String name, String value) {
        return name + "=\"" + value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + "\"";
    }
}
