package dev.holdfast.cli;

import static java.util.Objects.requireNonNullElse;

import dev.holdfast.cli.command.Invocation;
import dev.holdfast.cli.command.ServerOptions;
import dev.holdfast.cli.command.StopSignal;
import dev.holdfast.cli.command.Subcommand;
import dev.holdfast.cli.command.Usage;
import dev.holdfast.cli.console.Terminal;
import dev.holdfast.cli.format.Times;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine;

/** Parses a command line and runs it.  */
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

    private CommandLine commands() {
        ServerOptions server = new ServerOptions(environment);
        Invocation invocation = new Invocation(terminal, server, stop, environment, Main.class);
        CommandLine commands = new CommandLine(new RootCommand(server), Subcommand.factory(invocation));
        String version = Cli.class.getPackage().getImplementationVersion(); // From the jar's manifest.
        commands.getCommandSpec().version("holdfast " + requireNonNullElse(version, "(not packaged)"));
        return commands;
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
}
