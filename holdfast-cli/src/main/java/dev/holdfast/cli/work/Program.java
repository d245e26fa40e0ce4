package dev.holdfast.cli.work;

import static java.util.Objects.requireNonNullElse;

import dev.holdfast.cli.command.CommandFailure;
import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A program that is known to exist, with its arguments. */
final class Program {
    private static final String DEFAULT_PATH = ":/bin:/usr/bin";

    /** Where a launcher that has set {@code LC_ALL} keeps the value that it had, which is empty if it had none. */
    private static final String CALLERS_LOCALE = "HOLDFAST_CALLER_LC_ALL";

    private final List<String> command;

    private Program(List<String> command) {
        this.command = List.copyOf(command);
    }

    /**
     * Looks for the program where the operating system will, so that a slip is found before any job is claimed.
     *
     * @throws CommandFailure if it cannot be run
     */
    static Program find(List<String> command) {
        Program program = new Program(command);
        program.problem().ifPresent(problem -> {
            throw new CommandFailure("Cannot run '" + program.name() + "': " + problem);
        });
        return program;
    }

    String name() {
        return command.get(0);
    }

    /** Returns a builder for one run, in the locale of whoever started the launcher. */
    ProcessBuilder builder() {
        ProcessBuilder builder = new ProcessBuilder(command);
        Map<String, String> variables = builder.environment();
        String locale = variables.remove(CALLERS_LOCALE);
        if (locale != null) {
            variables.compute("LC_ALL", (name, ours) -> locale.isEmpty() ? null : locale);
        }
        return builder;
    }

    private Optional<String> problem() {
        if (!name().contains(File.separator)) {
            String path = requireNonNullElse(System.getenv("PATH"), DEFAULT_PATH);
            boolean found = Stream.of(path.split(File.pathSeparator, -1))
                    .map(directory -> new File(directory.isEmpty() ? "." : directory, name()))
                    .anyMatch(file -> file.isFile() && file.canExecute());
            String hint = name().contains(" ") ? "For a line of shell, use: -- sh -c 'LINE'" : "Give its path.";
            return found ? Optional.empty() : Optional.of("it is not found on PATH. " + hint);
        }
        File file = new File(name());
        if (!file.isFile()) {
            return Optional.of(file.exists() ? "it is not a file." : "there is no such file.");
        }
        return file.canExecute() ? Optional.empty() : Optional.of("it is not executable. Try chmod +x.");
    }
}
