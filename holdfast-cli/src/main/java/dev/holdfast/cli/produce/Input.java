package dev.holdfast.cli.produce;

import dev.holdfast.cli.command.CommandFailure;
import dev.holdfast.cli.console.Terminal;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/**
 * What a command reads.
 *
 * @param origin what to call the stream in a message
 */
public record Input(String origin, InputStream stream) implements AutoCloseable {

    /** Opens a file, or standard input for {@code -}, or fails with the reason. */
    public static Input open(String file, Terminal terminal) {
        try {
            // Unlike a channel's stream, this one can tell whether a named pipe is idle.
            return file.equals("-")
                    ? new Input("standard input", terminal.in())
                    : new Input(file, new FileInputStream(file));
        } catch (FileNotFoundException e) {
            throw new CommandFailure("Cannot read " + e.getMessage() + ".", e);
        }
    }

    @Override
    public void close() {
        try {
            stream.close();
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot close " + origin + ": " + e.getMessage() + ".", e);
        }
    }
}
