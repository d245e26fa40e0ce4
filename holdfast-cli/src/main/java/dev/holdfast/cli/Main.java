package dev.holdfast.cli;

import dev.holdfast.cli.command.StopSignal;
import dev.holdfast.cli.console.LineLoggerProvider;
import dev.holdfast.cli.console.Terminal;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.ExitCode;

/** Ties the command line to the process: its streams, its signals and its exit status. */
public final class Main {
    private static final int FIRST_JDK_THAT_WARNS_OF_UNSAFE = 24;

    private Main() {}

    /** Runs a command and exits. */
    public static void main(String[] args) {
        tuneLibraries();
        Terminal terminal = Terminal.ofProcess();
        LineLoggerProvider.writeTo(terminal::note);

        StopSignal stop = new StopSignal();
        CompletableFuture<Integer> status = new CompletableFuture<>();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stopOnSignal(stop, status), "holdfast-stop"));
        try {
            status.complete(new Cli(terminal, System.getenv(), stop).run(args));
        } finally {
            status.complete(ExitCode.SOFTWARE); // Takes effect only after an Error, which must not hang the hook.
        }
        System.exit(status.join());
    }

    /** On a signal, lets a command that has something to put in order finish, and exits with its status. */
    private static void stopOnSignal(StopSignal stop, CompletableFuture<Integer> status) {
        if (!status.isDone() && stop.raise()) {
            Runtime.getRuntime().halt(status.join());
        }
    }

    private static void tuneLibraries() {
        // Registering Lettuce's flight recorder events takes longer than most commands do.
        System.getProperties().putIfAbsent("io.lettuce.core.jfr", "false");
        if (Runtime.version().feature() >= FIRST_JDK_THAT_WARNS_OF_UNSAFE) {
            System.getProperties().putIfAbsent("io.netty.noUnsafe", "true");
        }
    }
}
