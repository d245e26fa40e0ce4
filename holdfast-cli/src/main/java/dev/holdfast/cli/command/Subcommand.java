package dev.holdfast.cli.command;

import static java.util.Objects.requireNonNull;

import dev.holdfast.Holdfast;
import dev.holdfast.cli.console.Terminal;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IFactory;

/**
 * What every command has: the terminal, and a connection that opens at its first use and closes with the command. So a
 * command that checks its arguments first refuses bad ones without a server.
 */
@Command(sortOptions = false)
public abstract class Subcommand implements Callable<Integer> {
    private @Nullable Invocation invocation;
    private @Nullable Holdfast holdfast;
    private @Nullable SourceLookup sources;
    private int status = ExitCode.OK;

    /** Returns a factory for the parser, which gives each command that it makes this invocation. */
    public static IFactory factory(Invocation invocation) {
        return new IFactory() {
            @Override
            public <T> T create(Class<T> type) throws Exception {
                T made = CommandLine.defaultFactory().create(type);
                if (made instanceof Subcommand command) {
                    command.invocation = invocation;
                }
                return made;
            }
        };
    }

    /** Does the command's work. */
    protected abstract void run() throws IOException, InterruptedException;

    @Override
    public final Integer call() throws IOException, InterruptedException {
        try {
            run();
            return status;
        } finally {
            if (holdfast != null) {
                holdfast.close();
            }
        }
    }

    /** Makes the exit status 1 if {@code failed}, for a command whose output says why. Others throw. */
    protected final void failIf(boolean failed) {
        status = failed ? ExitCode.SOFTWARE : status;
    }

    protected final Invocation invocation() {
        return requireNonNull(invocation);
    }

    protected final Terminal terminal() {
        return invocation().terminal();
    }

    /** Adjusts the connection's settings, just before it opens. */
    protected void configure(Holdfast.Builder connection) {}

    protected final Holdfast holdfast() {
        if (holdfast == null) {
            Holdfast.Builder connection = invocation().server().builder();
            configure(connection);
            holdfast = connection.build();
        }
        return holdfast;
    }

    protected final SourceLookup sources() {
        if (sources == null) {
            sources = new SourceLookup(holdfast(), terminal());
        }
        return sources;
    }
}
