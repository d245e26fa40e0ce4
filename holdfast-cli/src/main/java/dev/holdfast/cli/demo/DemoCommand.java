package dev.holdfast.cli.demo;

import static java.util.Objects.requireNonNullElse;

import dev.holdfast.cli.command.Sandbox;
import dev.holdfast.cli.command.Subcommand;
import dev.holdfast.cli.command.Usage;
import dev.holdfast.cli.console.LineLoggerProvider;
import dev.holdfast.cli.inspect.DashboardCommand;
import dev.holdfast.dashboard.Dashboard;
import dev.holdfast.dashboard.DashboardServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs jobs through worker processes, kills one, and accounts for every job. */
@Command(
        name = "demo",
        header = "Watch a worker be killed and no job be lost.",
        description = "Takes about 20 seconds, and exits with 1 if the balance does not hold. It starts a private"
                + " server unless --redis or HOLDFAST_REDIS names one. There it uses a namespace of its own, and"
                + " removes it afterwards.")
public final class DemoCommand extends Subcommand {
    @Option(names = "--dashboard", description = "Instead, run a made-up shop with its dashboard, until Ctrl-C.")
    private boolean dashboard;

    @Option(
            names = "--port",
            paramLabel = "N",
            description = "The dashboard's port. Default: " + DashboardCommand.DEFAULT_PORT + ".")
    private @Nullable Integer port;

    @Override
    protected void run() throws InterruptedException {
        Usage.needs("--port", port != null, "--dashboard", dashboard);
        Sandbox.use(invocation(), "demo", dashboard ? this::showShop : this::runJobs);
    }

    private void showShop(Sandbox sandbox) {
        InetSocketAddress address = new InetSocketAddress(
                InetAddress.getLoopbackAddress(),
                DashboardCommand.checkedPort(requireNonNullElse(port, DashboardCommand.DEFAULT_PORT)));
        LineLoggerProvider.writeTo(line -> {}); // The failures are planned, and the dashboard shows them.
        try (DashboardServer server = DashboardCommand.start(Dashboard.builder(sandbox.holdfast()), address)) {
            Shop shop = new Shop(sandbox.holdfast());
            shop.open();
            terminal().print("A made-up shop is running its jobs on " + sandbox.describe() + ". Ctrl-C ends it.");
            terminal().print("Its dashboard is at " + server.uri());
            terminal().flush();
            shop.addJobs();
        } catch (InterruptedException ctrlC) {
            // This demo has no other end.
        }
    }

    private void runJobs(Sandbox sandbox) throws InterruptedException {
        terminal().print("Holdfast demo, on " + sandbox.describe() + ".");
        terminal().print("");

        EventLog events = new EventLog();
        Verdict verdict;
        try (WorkerProcesses processes =
                        new WorkerProcesses(sandbox, invocation().mainClass(), events);
                DemoOutput output = new DemoOutput(terminal(), events)) {
            verdict = new DemoRun(sandbox.newQueue(Task.class), processes, events, output).run();
        }

        terminal().print("");
        terminal().print("Each handler reported what it did to a ledger outside Redis:");
        terminal().print("");
        verdict.lines().forEach(terminal()::print);
        failIf(!verdict.holds());
    }
}
