package dev.holdfast.cli.schedule;

import dev.holdfast.Schedule;
import dev.holdfast.cli.command.Usage;
import java.time.Duration;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say when a schedule ticks. */
final class TimingOptions {
    @Option(names = "--cron", paramLabel = "EXPR", description = "5 fields, or 6 with seconds first. Quote it.")
    private @Nullable String cron;

    @Option(
            names = "--zone",
            paramLabel = "Z",
            description = "With --cron: a zone such as Europe/Berlin. Default: UTC.")
    private @Nullable ZoneId zone;

    @Option(names = "--every", paramLabel = "D", description = "A fixed interval, in place of --cron.")
    private @Nullable Duration every;

    Schedule schedule() {
        Usage.excludes("--cron", cron != null, "--every", every != null);
        Usage.needs("--zone", zone != null, "--cron", cron != null);
        if (every != null) {
            return Schedule.every(every);
        }
        if (cron == null) {
            throw new IllegalArgumentException("Say when it ticks, with --cron EXPR or --every D.");
        }
        return zone == null ? Schedule.cron(cron) : Schedule.cron(cron).zone(zone);
    }
}
