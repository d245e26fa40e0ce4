package dev.holdfast.cli.bench;

import dev.holdfast.cli.command.Sandbox;
import dev.holdfast.cli.command.Subcommand;
import dev.holdfast.cli.command.Usage;
import dev.holdfast.cli.console.Progress;
import dev.holdfast.cli.format.Numbers;
import dev.holdfast.cli.format.Table;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Measures the pull API at several sizes of claim. */
@Command(
        name = "claim",
        header = "Measure claims of 1, 10 and 50 jobs.",
        description = "In each round, consumers claim from a fresh queue until each has found it empty. It exits with 1"
                + " if a call failed, or a job was claimed twice or not at all.")
final class ClaimBenchCommand extends Subcommand {
    private static final List<Integer> SIZES = List.of(1, 10, 50);

    @Option(names = "--jobs", paramLabel = "N", description = "Jobs in each round. Default: 10000.")
    private int jobs = 10_000;

    @Option(names = "--rounds", paramLabel = "N", description = "Rounds for each size, after a warm-up. Default: 3.")
    private int rounds = 3;

    @Option(names = "--consumers", paramLabel = "N", description = "Threads that claim. Default: 4.")
    private int consumers = 4;

    @Override
    protected void run() throws InterruptedException {
        Usage.positive("--jobs", jobs);
        Usage.positive("--rounds", rounds);
        Usage.positive("--consumers", consumers);
        Sandbox.use(invocation(), "bench", this::run);
    }

    private void run(Sandbox sandbox) throws InterruptedException {
        List<ClaimTrial> trials = new ArrayList<>();
        try (ServerInfo server = new ServerInfo(sandbox);
                Progress progress = new Progress(terminal())) {
            server.environment().forEach(terminal()::print);
            terminal()
                    .print("Load:   %s consumers, %s of %s for each size"
                            .formatted(
                                    consumers,
                                    Numbers.count(rounds, "round", "rounds"),
                                    Numbers.count(jobs, "job", "jobs")));
            terminal().print("");
            terminal().flush();
            for (int size : SIZES) {
                progress.show("Claims of " + size + ": warming up");
                new ClaimTrial(sandbox, server, size, consumers).runRound(jobs);
                ClaimTrial trial = new ClaimTrial(sandbox, server, size, consumers);
                for (int round = 1; round <= rounds; round++) {
                    progress.show("Claims of " + size + ": round " + round + " of " + rounds);
                    trial.runRound(jobs);
                }
                trials.add(trial);
            }
        }
        Table table = new Table(0, trials.get(0).row().names());
        trials.forEach(trial -> table.add(trial.row()));
        table.lines().forEach(terminal()::print);
        terminal()
                .note(
                        trials.stream().allMatch(ClaimTrial::hasRequests)
                                ? "Requests are the server's own count, which includes the scripts of any other client."
                                : "Requests could not be counted, because the server does not answer INFO commandstats.");
        failIf(!trials.stream().allMatch(ClaimTrial::isSound));
    }
}
