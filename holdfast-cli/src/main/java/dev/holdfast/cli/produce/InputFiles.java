package dev.holdfast.cli.produce;

import dev.holdfast.cli.invocation.CommandFailure;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.InputStream;

/** Opens the files that commands read. */
public final class InputFiles {
    private InputFiles() {}

    /** Opens a file, or fails with the reason. */
    public static InputStream open(String name) {
        try {
            // Unlike a channel's stream, this one can tell whether a named pipe is idle.
            return new FileInputStream(name);
        } catch (FileNotFoundException e) {
            throw new CommandFailure("Cannot read " + e.getMessage() + ".", e);
        }
    }
}
