package dev.holdfast.cli;

import static java.util.Objects.requireNonNullElse;

import dev.holdfast.cli.invocation.ServerOptions;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The command that all others are under, and the options that they share. */
@Command(
        name = "holdfast",
        description = "A job queue on Redis or Valkey that does not lose work.",
        synopsisSubcommandLabel = "COMMAND",
        sortOptions = false,
        versionProvider = RootCommand.Version.class,
        footer = {
            "",
            "Durations look like 250ms, 10s, 5m, 2h or 1d.",
            "Exit status: 0 done, 1 failed, 2 bad usage.",
            "New here? Run: holdfast demo"
        })
final class RootCommand {
    @Mixin
    final ServerOptions server;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    RootCommand(ServerOptions server) {
        this.server = server;
    }

    /** Reads the version from the jar's manifest. */
    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = RootCommand.class.getPackage().getImplementationVersion();
            return new String[] {"holdfast " + requireNonNullElse(version, "(not packaged)")};
        }
    }
}
