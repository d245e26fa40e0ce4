package dev.holdfast.cli.job;

import dev.holdfast.cli.command.CommandFailure;
import dev.holdfast.cli.produce.Input;
import dev.holdfast.cli.produce.SendCommand;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import picocli.CommandLine.Command;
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
        footer = {"", "Example:", "  holdfast export emails | holdfast import emails --redis redis://other:6379"})
public final class ImportCommand extends SendCommand {
    @Parameters(index = "0", paramLabel = "QUEUE", description = "The queue. It is made on first use.")
    private String queueName = "";

    @Option(names = "--file", paramLabel = "F", description = "The export. Default: -, which is standard input.")
    private String file = "-";

    @Override
    protected void run() {
        Input input = Input.open(file, terminal());
        try (input) {
            InputStream in = file.equals("-") ? unlessEmpty(input.stream()) : input.stream();
            new Importer(sources().queue(queueName), terminal(), input.origin(), maxBytes()).run(in);
        } catch (IOException e) {
            throw new CommandFailure(
                    "Cannot read " + input.origin() + " through a temporary file: " + e.getMessage() + ".", e);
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
