package dev.holdfast.cli.produce;

import dev.holdfast.Enqueued;
import dev.holdfast.cli.console.Terminal;
import dev.holdfast.cli.invocation.CommandFailure;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;

/** Sends the payloads of a command: its arguments, and then the lines of its file. */
final class PayloadSender {
    private final Batcher<byte[]> batcher;

    /** Creates a loader of things that are called {@code one} or {@code many}, such as job and jobs. */
    PayloadSender(Terminal terminal, String one, String many, Function<List<byte[]>, List<Enqueued>> sender) {
        this.batcher = new Batcher<>(terminal, one, many, sender);
    }

    void load(Payloads payloads) {
        try (batcher) {
            payloads.arguments().forEach(payload -> batcher.add(payload, payload.length));
            addLines(payloads);
            batcher.finish(payloads.origin());
        }
    }

    private void addLines(Payloads payloads) {
        // A batch does not wait for a slow producer to fill it.
        LineReader lines = new LineReader(payloads.stream(), payloads.maxBytes(), batcher::send);
        try {
            for (byte[] line = lines.next(); line != null; line = lines.next()) {
                batcher.add(line, line.length);
            }
        } catch (IOException e) {
            batcher.send();
            throw new CommandFailure(
                    "Stopped at line %s of %s: %s. %s before it."
                            .formatted(lines.number(), payloads.origin(), e.getMessage(), batcher.added()),
                    e);
        }
    }
}
