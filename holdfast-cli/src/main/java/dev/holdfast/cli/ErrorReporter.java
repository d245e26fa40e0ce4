package dev.holdfast.cli;

import static java.util.Objects.requireNonNullElse;

import dev.holdfast.HoldfastException;
import dev.holdfast.cli.command.CommandFailure;
import dev.holdfast.cli.console.Terminal;
import dev.holdfast.server.LocalServerException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns what went wrong into one line and an exit status. Only a defect gets a stack trace. */
final class ErrorReporter {
    private final Terminal terminal;

    ErrorReporter(Terminal terminal) {
        this.terminal = terminal;
    }

    int badSyntax(ParameterException e) {
        String problem = e instanceof UnmatchedArgumentException unmatched ? describe(unmatched) : message(e);
        String command = e.getCommandLine().getCommandSpec().qualifiedName();
        terminal.note("%s%s See '%s --help'.".formatted(problem, problem.matches(".*[.?]") ? "" : ".", command));
        return ExitCode.USAGE;
    }

    int failure(Exception e) {
        // The library refuses a name or a setting beyond its limits in the same way as the commands do.
        if (e instanceof IllegalArgumentException) {
            terminal.note(message(e));
            return ExitCode.USAGE;
        }
        if (e instanceof CommandFailure
                || e instanceof HoldfastException
                || e instanceof LocalServerException
                || e instanceof UncheckedIOException) {
            terminal.note(message(e));
        } else if (e instanceof InterruptedException) {
            terminal.note("Stopped before the end.");
        } else {
            StringWriter trace = new StringWriter();
            e.printStackTrace(new PrintWriter(trace));
            terminal.note("This is a defect in Holdfast. Please report it with the lines below.");
            trace.toString().replace("\t", "    ").lines().forEach(terminal::note);
        }
        return ExitCode.SOFTWARE;
    }

    /** Names only the first stray argument, and no value, since what follows a mistyped option may be a secret. */
    private static String describe(UnmatchedArgumentException e) {
        if (e.getUnmatched().isEmpty()) {
            return message(e);
        }
        String stray = e.getUnmatched().get(0);
        String problem;
        if (e.isUnknownOption()) {
            String option = stray.startsWith("--") ? stray.split("=", 2)[0] : stray.substring(0, 2);
            problem = "Unknown option '" + option + "'. If it is not meant as an option, put -- before it.";
        } else if (e.getCommandLine().getSubcommands().isEmpty()) {
            return "Unexpected argument '" + stray + "'.";
        } else {
            problem = "Unknown command '" + stray + "'.";
        }
        List<String> similar = e.getSuggestions();
        return similar.isEmpty() ? problem : problem + " Did you mean " + similar.get(0) + "?";
    }

    private static String message(Exception e) {
        return requireNonNullElse(e.getMessage(), e.toString());
    }
}
