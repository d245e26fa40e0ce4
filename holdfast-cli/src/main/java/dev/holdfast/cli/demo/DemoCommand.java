package dev.holdfast.cli.demo;

import dev.holdfast.cli.console.Terminal;
import dev.holdfast.cli.invocation.Invocation;
import dev.holdfast.cli.sandbox.Sandbox;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

/** Runs jobs through worker processes, kills one, and accounts for every job. */
@Command(
        name = "demo",
        header = "Watch a worker be killed and no job be lost.",
        description = "Takes about 20 seconds, and exits with 1 if the balance does not hold. It starts a private"
                + " server unless --redis or HOLDFAST_REDIS names one. There it uses a namespace of its own, and"
                + " removes it afterwards.")
public final class DemoCommand implements Callable<Integer> {
    private final Invocation invocation;
    private final Class<?> mainClass;

    /**
     * Creates the command.
     *
     * @param mainClass the class that runs the command line in the worker processes
     */
    public DemoCommand(Invocation invocation, Class<?> mainClass) {
        this.invocation = invocation;
        this.mainClass = mainClass;
    }

    @Override
    public Integer call() throws InterruptedException {
        return Sandbox.use(invocation, "demo", this::play);
    }

    private int play(Sandbox sandbox) throws InterruptedException {
        Terminal terminal = invocation.terminal();
        terminal.print("Holdfast demo, on " + sandbox.describe() + ".");
        terminal.print("");

        Ledger ledger = new Ledger();
        Balance balance;
        try (Crew crew = new Crew(sandbox, mainClass, ledger);
                Narrator narrator = new Narrator(terminal, ledger)) {
            balance = new Story(sandbox.newQueue(Task.class), crew, ledger, narrator).play();
        }

        terminal.print("");
        terminal.print("Each handler reported what it did to a ledger outside Redis:");
        terminal.print("");
        balance.lines().forEach(terminal::print);
        return balance.holds() ? ExitCode.OK : ExitCode.SOFTWARE;
    }
}
