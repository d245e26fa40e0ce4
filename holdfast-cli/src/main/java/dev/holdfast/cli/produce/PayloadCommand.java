package dev.holdfast.cli.produce;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfast.cli.command.CommandFailure;
import dev.holdfast.cli.command.Usage;
import dev.holdfast.cli.format.Numbers;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command that sends its arguments as payloads, and then the lines of a file. */
abstract class PayloadCommand extends SendCommand {
    @Parameters(
            index = "1..*",
            paramLabel = "PAYLOAD",
            description = "A payload. Put -- before any that starts with a dash.")
    private List<String> arguments = new ArrayList<>();

    @Option(
            names = "--file",
            paramLabel = "F",
            description = "Read a payload from each line of F, or of standard input if F is -.")
    private @Nullable String file;

    /** Finds the queue or the topic, and returns what sends to it. */
    abstract Batcher<byte[]> open();

    @Override
    protected final void run() {
        Usage.check(
                file != null || !arguments.isEmpty(),
                "There is nothing to add. Give a PAYLOAD, or --file F, or --file - for standard input.");
        List<byte[]> given =
                arguments.stream().map(text -> text.getBytes(UTF_8)).toList();
        Usage.check(
                given.stream().allMatch(payload -> payload.length <= maxBytes()),
                "A PAYLOAD is over the limit of " + Numbers.grouped(maxBytes()) + " bytes. Raise --max-payload-bytes.");
        Input input =
                file == null ? new Input("the arguments", InputStream.nullInputStream()) : Input.open(file, terminal());
        try (input;
                Batcher<byte[]> batcher = open()) {
            given.forEach(payload -> batcher.add(payload, payload.length));
            addLines(input, batcher);
            batcher.finish(input.origin());
        }
    }

    private void addLines(Input input, Batcher<byte[]> batcher) {
        // A batch does not wait for a slow producer to fill it.
        LineReader lines = new LineReader(input.stream(), maxBytes(), batcher::send);
        try {
            for (byte[] line = lines.next(); line != null; line = lines.next()) {
                batcher.add(line, line.length);
            }
        } catch (IOException e) {
            batcher.send();
            throw new CommandFailure(
                    "Stopped at line %s of %s: %s. %s before it."
                            .formatted(lines.number(), input.origin(), e.getMessage(), batcher.added()),
                    e);
        }
    }
}
