package dev.holdfast.cli;

import static java.util.Objects.requireNonNull;

import dev.holdfast.cli.command.Subcommand;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Prints a script that completes commands and options. */
@Command(
        name = "completion",
        header = "Print the completion script for bash and zsh.",
        description = "To use it in this shell: source <(holdfast completion)")
final class CompletionCommand extends Subcommand {

    @Spec
    private @Nullable CommandSpec spec;

    @Override
    protected void run() {
        CommandSpec root = requireNonNull(spec).root();
        AutoComplete.bash(root.name(), root.commandLine()).lines().forEach(terminal()::print);
    }
}
