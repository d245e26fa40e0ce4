package dev.holdfast.cli;

import dev.holdfast.cli.admin.ClaimCommand;
import dev.holdfast.cli.admin.ConfigureCommand;
import dev.holdfast.cli.admin.PauseCommand;
import dev.holdfast.cli.admin.PurgeCommand;
import dev.holdfast.cli.admin.ResumeCommand;
import dev.holdfast.cli.bench.BenchCommand;
import dev.holdfast.cli.console.Terminal;
import dev.holdfast.cli.dead.DeadCommand;
import dev.holdfast.cli.demo.DemoCommand;
import dev.holdfast.cli.demo.DemoWorkerCommand;
import dev.holdfast.cli.format.Times;
import dev.holdfast.cli.inspect.AuditCommand;
import dev.holdfast.cli.inspect.DashboardCommand;
import dev.holdfast.cli.inspect.DoctorCommand;
import dev.holdfast.cli.inspect.PendingCommand;
import dev.holdfast.cli.inspect.StatsCommand;
import dev.holdfast.cli.invocation.Invocation;
import dev.holdfast.cli.invocation.ServerOptions;
import dev.holdfast.cli.invocation.StopSignal;
import dev.holdfast.cli.invocation.Usage;
import dev.holdfast.cli.job.CancelCommand;
import dev.holdfast.cli.job.ExportCommand;
import dev.holdfast.cli.job.ImportCommand;
import dev.holdfast.cli.job.RunNowCommand;
import dev.holdfast.cli.job.ShowCommand;
import dev.holdfast.cli.job.WhyCommand;
import dev.holdfast.cli.produce.EnqueueCommand;
import dev.holdfast.cli.produce.PublishCommand;
import dev.holdfast.cli.schedule.ScheduleCommand;
import dev.holdfast.cli.work.WorkCommand;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine;

/** Parses a command line and runs it. A new command is one more line in {@link #commands}. */
final class Cli {
    private final Terminal terminal;
    private final Map<String, String> environment;
    private final StopSignal stop;

    Cli(Terminal terminal, Map<String, String> environment, StopSignal stop) {
        this.terminal = terminal;
        this.environment = environment;
        this.stop = stop;
    }

    /** Returns the exit status. */
    int run(String... args) {
        ErrorReporter errors = new ErrorReporter(terminal);
        try {
            List<String> arguments = List.of(args);
            refuseGarbled(arguments);
            terminal.hidePasswordsIn(arguments);
            terminal.hidePasswordsIn(List.of(environment.getOrDefault(ServerOptions.URL_VARIABLE, "")));
            int status = commands()
                    .registerConverter(Duration.class, Times::duration)
                    .registerConverter(Instant.class, Times::instant)
                    .registerConverter(ZoneId.class, Times::zone)
                    .setCaseInsensitiveEnumValuesAllowed(true)
                    .setAllowSubcommandsAsOptionParameters(true)
                    .setExpandAtFiles(false) // "@alice" is a payload, not a file of arguments.
                    .setUsageHelpWidth(100)
                    .setOut(terminal.helpWriter())
                    .setParameterExceptionHandler((e, ignored) -> errors.badSyntax(e))
                    .setExecutionExceptionHandler((e, command, ignored) -> errors.failure(e))
                    .execute(withHelpAsOption(arguments));
            terminal.flush();
            return status;
        } catch (RuntimeException e) {
            return errors.failure(e);
        }
    }

    /** The JVM decodes arguments by the locale, and puts U+FFFD for the bytes that it cannot read. */
    private static void refuseGarbled(List<String> arguments) {
        for (int i = 0; i < arguments.size(); i++) {
            Usage.check(
                    !arguments.get(i).contains("\uFFFD"),
                    "Argument " + (i + 1) + " is not text in this locale. Write it in UTF-8, and start holdfast by its"
                            + " script or with LC_ALL=C.UTF-8.");
        }
    }

    /** Reads "help work" as "work --help". */
    private static String[] withHelpAsOption(List<String> arguments) {
        Stream<String> words = arguments.indexOf("help") == 0
                ? Stream.concat(arguments.stream().skip(1), Stream.of("--help"))
                : arguments.stream();
        return words.toArray(String[]::new);
    }

    private CommandLine commands() {
        ServerOptions server = new ServerOptions(environment);
        Invocation invocation = new Invocation(terminal, server, stop);
        return new CommandLine(new RootCommand(server))
                .addSubcommand(new DemoCommand(invocation, Main.class))
                .addSubcommand(new DemoWorkerCommand(invocation))
                .addSubcommand(new EnqueueCommand(invocation))
                .addSubcommand(new PublishCommand(invocation))
                .addSubcommand(new WorkCommand(invocation))
                .addSubcommand(ScheduleCommand.withSubcommands(invocation))
                .addSubcommand(new StatsCommand(invocation))
                .addSubcommand(new ShowCommand(invocation))
                .addSubcommand(new WhyCommand(invocation))
                .addSubcommand(new CancelCommand(invocation))
                .addSubcommand(new RunNowCommand(invocation))
                .addSubcommand(new PauseCommand(invocation))
                .addSubcommand(new ResumeCommand(invocation))
                .addSubcommand(new PurgeCommand(invocation))
                .addSubcommand(DeadCommand.withSubcommands(invocation))
                .addSubcommand(new PendingCommand(invocation))
                .addSubcommand(new ClaimCommand(invocation))
                .addSubcommand(new ConfigureCommand(invocation))
                .addSubcommand(new ExportCommand(invocation))
                .addSubcommand(new ImportCommand(invocation))
                .addSubcommand(new AuditCommand(invocation))
                .addSubcommand(new DoctorCommand(invocation))
                .addSubcommand(new DashboardCommand(invocation, environment))
                .addSubcommand(BenchCommand.withSubcommands(invocation))
                .addSubcommand(new CompletionCommand(terminal));
    }
}
