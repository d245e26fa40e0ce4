package dev.holdfast.cli.bench;

import dev.holdfast.JobQueue;
import dev.holdfast.cli.command.Sandbox;
import dev.holdfast.cli.command.Subcommand;
import dev.holdfast.cli.command.Usage;
import dev.holdfast.cli.console.Progress;
import dev.holdfast.cli.format.Numbers;
import dev.holdfast.cli.format.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Measures enqueueing, draining and latency. */
@Command(
        name = "bench",
        header = "Measure enqueueing, draining and latency.",
        description = "Uses 100-byte payloads and a handler that does nothing, after a warm-up. It starts a private"
                + " server unless --redis or HOLDFAST_REDIS names one. There it uses a namespace of its own, and"
                + " removes it afterwards.",
        subcommands = ClaimBenchCommand.class)
public final class BenchCommand extends Subcommand {
    private static final int PRODUCERS = 64;
    private static final int MOST_LATENCY_SAMPLES = 1_000;

    @Option(names = "--jobs", paramLabel = "N", description = "Jobs in each measurement. Default: 200000.")
    private int jobs = 200_000;

    @Option(names = "--concurrency", paramLabel = "N", description = "The worker's slots. Default: 512.")
    private int concurrency = 512;

    @Override
    protected void run() throws InterruptedException {
        Usage.positive("--jobs", jobs);
        Usage.positive("--concurrency", concurrency);
        Sandbox.use(invocation(), "bench", this::run);
    }

    private void run(Sandbox sandbox) throws InterruptedException {
        try (ServerInfo server = new ServerInfo(sandbox)) {
            server.environment().forEach(terminal()::print);
        }
        terminal().print("");
        terminal().flush();
        List<String> results;
        try (Progress progress = new Progress(terminal())) {
            measure(sandbox, Math.max(1, jobs / 4), phase -> progress.show("Warming up: " + phase));
            results = measure(sandbox, jobs, phase -> progress.show("Measuring: " + phase));
        }
        results.forEach(terminal()::print);
    }

    private List<String> measure(Sandbox sandbox, int count, Consumer<String> phase) throws InterruptedException {
        Table rates = new Table(1, "", "jobs", "seconds", "jobs/s");
        JobQueue<byte[]> queue = sandbox.newQueue(byte[].class);
        phase.accept("enqueue in bulk");
        addRate(rates, "enqueue in bulk", count, Workloads.enqueueInBulk(queue, count));
        phase.accept("drain");
        addRate(
                rates,
                "drain, " + concurrency + " slots",
                count,
                Workloads.drain(sandbox.holdfast(), queue, concurrency));
        phase.accept("enqueue singly");
        Duration singly = Workloads.enqueueSingly(sandbox.newQueue(byte[].class), count, PRODUCERS);
        addRate(rates, "enqueue singly, " + PRODUCERS + " threads", count, singly);
        phase.accept("latency");
        Latencies latencies = Workloads.startLatency(
                sandbox.holdfast(), sandbox.newQueue(byte[].class), Math.min(count, MOST_LATENCY_SAMPLES));
        sandbox.clear();

        List<String> lines = new ArrayList<>(rates.lines());
        lines.add("");
        lines.add("Latency from enqueue to handler on an idle worker: p50 %s ms, p99 %s ms, %s samples"
                .formatted(latencies.millisAt(50), latencies.millisAt(99), Numbers.grouped(latencies.samples())));
        return lines;
    }

    private static void addRate(Table table, String what, int count, Duration time) {
        double seconds = time.toNanos() / 1e9;
        table.add(
                what,
                Numbers.grouped(count),
                Numbers.decimal(seconds, 2),
                Numbers.grouped(Math.round(count / seconds)));
    }
}
