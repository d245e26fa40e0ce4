package dev.holdfast.system.report;

import dev.holdfast.server.LocalServer;
import dev.holdfast.system.fault.Schedule;
import dev.holdfast.system.fault.Verdict;
import io.lettuce.core.RedisClient;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToIntFunction;

/** The long run's results and the environment that they belong to, as Markdown. */
public final class Report {
    private final Instant startedAt = Instant.now();
    private final double loadBefore =
            ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage();
    private final Map<Row, Verdict> verdicts = new EnumMap<>(Row.class);

    public void add(Row row, Verdict verdict) {
        verdicts.put(row, verdict);
    }

    public String toMarkdown() {
        return results() + "\n" + environment();
    }

    private String results() {
        StringBuilder table = new StringBuilder("""
                | Fault | Topology | Jobs | Lost | Repeated | Unknown | Time to recover |
                |---|---|--:|--:|--:|--:|--:|
                """);
        verdicts.forEach((row, verdict) ->
                table.append(line(row.title(), row.setup().topology().title(), List.of(verdict), verdict.recovery())));
        List<Verdict> durable = verdicts.keySet().stream()
                .filter(Row::isDurable)
                .map(verdicts::get)
                .toList();
        return table.append(line("**All rows on default settings**", "", durable, ""))
                .toString();
    }

    private static String line(String fault, String topology, List<Verdict> verdicts, String recovery) {
        return line(
                fault,
                topology,
                sum(verdicts, Verdict::accepted),
                sum(verdicts, Verdict::lost),
                sum(verdicts, verdict -> verdict.repeats().size()),
                sum(verdicts, Verdict::unknown),
                recovery);
    }

    private static String line(String... cells) {
        return "| " + String.join(" | ", cells) + " |\n";
    }

    private static String sum(List<Verdict> verdicts, ToIntFunction<Verdict> figure) {
        return String.format(
                Locale.ROOT, "%,d", verdicts.stream().mapToInt(figure).sum());
    }

    private String environment() {
        String system = System.getProperty("os.name") + " on " + System.getProperty("os.arch");
        return "| What | In this run |\n|---|---|\n"
                + line("Machine", Runtime.getRuntime().availableProcessors() + " cores, " + system)
                + line("Load average at the start", String.format(Locale.ROOT, "%.1f", loadBefore))
                + line("JVM", System.getProperty("java.vm.name") + " " + Runtime.version())
                + line("Server", serverVersion() + ", on loopback, `appendfsync always`")
                + line("Lettuce", RedisClient.class.getPackage().getImplementationVersion())
                + line("Seed", Long.toString(Schedule.SEED))
                + line("Duration", Duration.between(startedAt, Instant.now()).toSeconds() + " s");
    }

    private static String serverVersion() {
        try (LocalServer server = LocalServer.start()) {
            List<String> hello = server.call("HELLO");
            return hello.get(hello.indexOf("server") + 1) + " " + hello.get(hello.indexOf("version") + 1);
        }
    }
}
