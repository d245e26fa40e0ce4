package dev.holdfast.cli.job;

import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.cli.command.SourceLookup;
import dev.holdfast.cli.console.Terminal;
import dev.holdfast.cli.invocation.CommandFailure;
import dev.holdfast.cli.invocation.Invocation;
import dev.holdfast.cli.produce.DurabilityOptions;
import dev.holdfast.cli.produce.InputFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Adds an export to a queue. */
@Command(
        name = "import",
        header = "Add an export to a queue.",
        description =
                "Jobs keep their payloads, options, keys, times, failures and states, but active ones become ready."
                        + " It checks the whole input first, refuses an export that was cut short, and prints the new ids in"
                        + " order.",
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
        try (InputStream in = file.equals("-") ? unlessEmpty(terminal.in()) : InputFiles.open(file);
                Holdfast holdfast = invocation
                        .server()
                        .builder()
                        .maxPayloadBytes(maxBytes)
                        .durability(durability.chosen())
                        .build()) {
            JobQueue<byte[]> queue = new SourceLookup(holdfast, terminal).queue(queueName);
            new Importer(queue, terminal, origin, maxBytes).run(in);
        } catch (IOException e) {
            throw new CommandFailure("Cannot read " + origin + " through a temporary file: " + e.getMessage() + ".", e);
        }
    }

    /** A pipeline hides the status of an export that died before its first line, and this is all that it leaves. */
    private static InputStream unlessEmpty(InputStream pipe) throws IOException {
        PushbackInputStream in = new PushbackInputStream(pipe);
        int first = in.read();
        if (first < 0) {
            throw new CommandFailure("Nothing was imported, because standard input is empty, as it is when an export is"
                    + " cut short before it starts. If there may be nothing to import, give a file with --file.");
        }
        in.unread(first);
        return in;
    }
}
