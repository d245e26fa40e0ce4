package dev.holdfast.cli.schedule;

import dev.holdfast.JobQueue;
import dev.holdfast.Schedule;
import dev.holdfast.admin.ScheduleInfo;
import dev.holdfast.cli.command.Subcommand;
import dev.holdfast.cli.format.Fields;
import dev.holdfast.cli.format.Table;
import dev.holdfast.cli.format.Text;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Lists schedules. */
@Command(name = "list", header = "List schedules with their next runs.")
final class ListCommand extends Subcommand {
    private static final int PAYLOAD_LENGTH = 40;
    private static final String SUSPENDED =
            "No live process declares '%s' of queue '%s', so it makes no jobs. Unless one does, it is removed at %s.";

    @Parameters(arity = "0..1", paramLabel = "QUEUE", description = "The queue. Default: all of them.")
    private @Nullable String queueName;

    @Option(names = "--json", description = "Print a JSON object a line.")
    private boolean json;

    @Override
    protected void run() {
        String[] headings = {"queue", "name", "when", "missed", "overlap", "nextRun", "lastRun", "payload"};
        Table table = new Table(headings.length, headings);
        List<String> suspended = new ArrayList<>();
        for (JobQueue<?> queue : queues()) {
            List<ScheduleInfo> schedules =
                    sources().unlessDamaged(queue.schedules()::list).findAny().orElse(List.of());
            for (ScheduleInfo info : schedules) {
                Fields fields = fieldsOf(queue.name(), info);
                info.removedAt().ifPresent(time -> suspended.add(SUSPENDED.formatted(info.name(), queue.name(), time)));
                if (json) {
                    terminal().print(fields.json());
                } else {
                    table.add(fields);
                }
            }
        }
        table.lines().forEach(terminal()::print);
        suspended.forEach(terminal()::note);
        sources().failIfDamaged();
    }

    private List<JobQueue<byte[]>> queues() {
        return queueName != null
                ? List.of(sources().queueToInspect(queueName))
                : holdfast().queueNames().stream()
                        .map(name -> holdfast().queue(name, byte[].class))
                        .toList();
    }

    private static Fields fieldsOf(String queue, ScheduleInfo info) {
        Schedule schedule = info.schedule();
        Fields fields = new Fields().put("queue", queue).put("name", info.name());
        schedule.cron()
                .ifPresent(cron ->
                        fields.put("cron", cron).put("zone", schedule.zone().getId()));
        schedule.every().ifPresent(every -> fields.put("every", every));
        fields.put("missed", Text.word(schedule.missed())).put("overlap", Text.word(schedule.overlap()));
        if (info.isDeclared()) {
            fields.put("declared", true);
        }
        info.removedAt()
                .ifPresentOrElse(
                        time -> fields.put("suspended", true)
                                .put("removedAt", time)
                                .shownAs("nextRun", "suspended"),
                        () -> fields.put("nextRun", info.nextRun()));
        info.lastRun().ifPresent(tick -> fields.put("lastRun", tick));
        info.lastJobId().ifPresent(id -> fields.put("lastJobId", id));
        fields.put("payload", info.payload());
        return fields.shownAs("when", schedule.toString())
                .shownAs("payload", Text.abbreviate(fields.shown("payload"), PAYLOAD_LENGTH));
    }
}
