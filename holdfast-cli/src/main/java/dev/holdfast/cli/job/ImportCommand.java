package dev.holdfast.cli.job;

import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.admin.ImportedJob;
import dev.holdfast.cli.catalog.Catalog;
import dev.holdfast.cli.console.Terminal;
import dev.holdfast.cli.format.Numbers;
import dev.holdfast.cli.invocation.CommandFailure;
import dev.holdfast.cli.invocation.Invocation;
import dev.holdfast.cli.produce.Batcher;
import dev.holdfast.cli.produce.DurabilityOptions;
import dev.holdfast.cli.produce.InputFiles;
import java.io.IOException;
import java.io.InputStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Adds the jobs of an export to a queue. */
@Command(
        name = "import",
        header = "Add the jobs of an export to a queue.",
        description = "Jobs keep their payloads, options, failures and states, but active ones become ready. It checks"
                + " the whole input first, and prints the new ids in order.",
        sortOptions = false,
        footer = {"", "Example:", "  holdfast export emails | holdfast import emails --redis redis://other:6379"})
public final class ImportCommand implements Runnable {
    private final Invocation invocation;

    @Parameters(index = "0", paramLabel = "QUEUE", description = "The queue. It is made on first use.")
    private String queueName = "";

    @Option(names = "--file", paramLabel = "F", description = "The export. Default: -, which is standard input.")
    private String file = "-";

    @Option(
            names = "--max-payload-bytes",
            paramLabel = "N",
            description = "The largest payload, up to 64 MiB. Default: 1048576, which is 1 MiB.")
    private int maxBytes = 1024 * 1024;

    @Mixin
    private final DurabilityOptions durability = new DurabilityOptions();

    /** Creates the command. */
    public ImportCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public void run() {
        Terminal terminal = invocation.terminal();
        String origin = file.equals("-") ? "standard input" : file;
        try (InputStream in = file.equals("-") ? terminal.in() : InputFiles.open(file);
                Holdfast holdfast = invocation
                        .server()
                        .builder()
                        .maxPayloadBytes(maxBytes)
                        .durability(durability.chosen())
                        .build()) {
            JobQueue<byte[]> queue = new Catalog(holdfast, terminal).queue(queueName);
            try (JobFile jobs = new JobFile(in, origin, maxBytes);
                    Batcher<ImportedJob> batcher = new Batcher<>(terminal, "job", "jobs", queue::importAll)) {
                long ended = jobs.read(checked -> {});
                jobs.read(job -> batcher.add(job, job.payload().length));
                batcher.finish(origin);
                if (ended > 0) {
                    terminal.note(
                            "Left out " + Numbers.count(ended, "job", "jobs") + " that had ended or been cancelled.");
                }
            }
        } catch (IOException e) {
            throw new CommandFailure("Cannot read " + origin + " through a temporary file: " + e.getMessage() + ".", e);
        }
    }
}
