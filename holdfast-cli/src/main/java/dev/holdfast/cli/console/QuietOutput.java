package dev.holdfast.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An output stream that drops everything after its first error, and remembers that error. */
public final class QuietOutput {
    private final OutputStream stream;
    private final boolean screen;
    private volatile @Nullable IOException error;

    /**
     * Creates a channel.
     *
     * @param screen whether a person is watching, and not a file or another program
     */
    public QuietOutput(OutputStream stream, boolean screen) {
        this.stream = new BufferedOutputStream(stream);
        this.screen = screen;
    }

    boolean isScreen() {
        return screen;
    }

    boolean isOpen() {
        return error == null;
    }

    /** Returns the error, unless it only says that the reader has gone, which is how pipelines end. */
    Optional<IOException> failure() {
        return Optional.ofNullable(error)
                .filter(e -> !String.valueOf(e.getMessage()).contains("Broken pipe"));
    }

    void write(String text) {
        write(text.getBytes(UTF_8));
    }

    synchronized void write(byte[] bytes) {
        try {
            if (isOpen()) {
                stream.write(bytes);
            }
        } catch (IOException e) {
            error = e;
        }
    }

    synchronized void flush() {
        try {
            if (isOpen()) {
                stream.flush();
            }
        } catch (IOException e) {
            error = e;
        }
    }
}
