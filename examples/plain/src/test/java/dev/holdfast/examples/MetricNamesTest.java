package dev.holdfast.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.holdfast.Holdfast;
import dev.holdfast.SourceId;
import dev.holdfast.dashboard.Dashboard;
import dev.holdfast.dashboard.DashboardServer;
import dev.holdfast.micrometer.JobMetrics;
import dev.holdfast.micrometer.SourceMetrics;
import dev.holdfast.server.LocalServer;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Keeps the dashboard, the Micrometer meters, the alert rules and the docs to one set of names. */
class MetricNamesTest {
    private static final Pattern SELECTOR = Pattern.compile("(holdfast_\\w+)(?:\\{(\\w+)=~?\"([^\"]*)\"})?");

    private static Set<List<String>> ofDashboard;
    private static Set<List<String>> ofSources;
    private static Set<List<String>> all;

    @BeforeAll
    static void scrape() throws IOException {
        PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        try (LocalServer server = LocalServer.start();
                Holdfast holdfast = Holdfast.connect(server.url());
                SourceMetrics gauges = new SourceMetrics(holdfast);
                DashboardServer dashboard = Dashboard.builder(holdfast).start(0)) {
            holdfast.queue("jobs", String.class).enqueue("x");
            holdfast.topic("orders", String.class).group("shipping");
            gauges.bindTo(registry);
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> registry.find("holdfast.readable").gauges().size() == 2);
            ofSources = seriesIn(registry.scrape());
            try (InputStream metrics =
                    dashboard.uri().resolve("metrics").toURL().openStream()) {
                ofDashboard = seriesIn(new String(metrics.readAllBytes(), UTF_8));
            }
        }
        new JobMetrics(registry).foundNothing(SourceId.ofQueue("jobs"));
        all = seriesIn(registry.scrape());
    }

    @Test
    void theDashboardAndMicrometerHaveTheSameSeries() {
        assertThat(ofSources).isNotEmpty().containsExactlyInAnyOrderElementsOf(ofDashboard);
    }

    @Test
    void alertRulesNameOnlyMetricsAndLabelsThatExist() throws IOException {
        assertThat(selectorsIn("prometheus-alerts.yml").flatMap(MetricNamesTest::alternatives))
                .isNotEmpty()
                .allSatisfy(wanted -> assertThat(all).anyMatch(series -> series.containsAll(wanted)));
    }

    @Test
    void theDocsListEveryMetricAndNoOther() throws IOException {
        Set<String> documented = selectorsIn("../../docs/monitoring.md")
                .map(selector -> selector.group(1))
                .collect(toSet());

        assertThat(all.stream().map(series -> series.get(0).replaceFirst("_(count|sum|max)$", "")))
                .hasSameElementsAs(documented);
    }

    private static Stream<MatchResult> selectorsIn(String file) throws IOException {
        return SELECTOR.matcher(Files.readString(Path.of(file))).results();
    }

    private static Stream<List<String>> alternatives(MatchResult selector) {
        return selector.group(2) == null
                ? Stream.of(List.of(selector.group(1)))
                : Stream.of(selector.group(3).split("\\|", -1))
                        .map(value -> List.of(selector.group(1), selector.group(2) + "=\"" + value + "\""));
    }

    /** Returns each series as its name and then its labels, sorted. */
    private static Set<List<String>> seriesIn(String scrape) {
        return scrape.lines()
                .filter(line -> !line.startsWith("#"))
                .map(line -> line.split("[{}]", -1))
                .map(parts -> Stream.concat(
                                Stream.of(parts[0]),
                                Stream.of(parts[1].split(",", -1)).sorted())
                        .toList())
                .collect(toSet());
    }
}
