package dev.holdfast.cli.produce;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/**
 * The payloads of one command: its arguments, and then the lines of a stream.
 *
 * @param origin what to call the stream in a message
 */
record Payloads(List<byte[]> arguments, String origin, InputStream stream, int maxBytes) implements AutoCloseable {

    @Override
    public void close() {
        try {
            stream.close();
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot close " + origin + ": " + e.getMessage() + ".", e);
        }
    }
}
