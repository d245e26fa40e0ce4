package dev.holdfast.cli.schedule;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfast.JobOptions;
import dev.holdfast.JobQueue;
import dev.holdfast.Schedule;
import dev.holdfast.admin.ScheduleInfo;
import dev.holdfast.cli.command.Subcommand;
import dev.holdfast.cli.produce.JobFlags;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Adds or replaces a schedule. */
@Command(
        name = "add",
        header = "Add a schedule, or replace the one of this name.",
        description = "Prints its next tick, which stays where it was if the timing is the same as before. The queue's"
                + " workers make the jobs.")
final class AddCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "QUEUE", description = "The queue. It is made on first use.")
    private String queueName = "";

    @Parameters(index = "1", paramLabel = "NAME", description = "The schedule's name.")
    private String name = "";

    @Parameters(index = "2", paramLabel = "PAYLOAD", description = "The payload of each job.")
    private String payload = "";

    @Mixin
    private final TimingOptions timing = new TimingOptions();

    @Option(
            names = "--missed",
            paramLabel = "one|all|skip",
            description = "How many jobs the ticks missed in downtime make. Default: one.")
    private Schedule.Missed missed = Schedule.Missed.ONE;

    @Option(
            names = "--overlap",
            paramLabel = "allow|skip",
            description = "What a tick does while the last job is unfinished. Default: allow.")
    private Schedule.Overlap overlap = Schedule.Overlap.ALLOW;

    @Mixin
    private final JobFlags flags = new JobFlags();

    @Override
    protected void run() {
        Schedule schedule = timing.schedule().missed(missed).overlap(overlap);
        JobOptions options = flags.options();
        JobQueue<byte[]> queue = sources().queue(queueName);
        ScheduleInfo stored = queue.schedules().put(name, schedule, payload.getBytes(UTF_8), options);
        terminal().print(stored.nextRun().toString());
    }
}
