package dev.holdfast.server;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** How a server gets its settings, and how it says that it has started. */
enum Launch {
    /** Every start has the same settings. */
    FROM_ARGUMENTS,
    /** The settings are in a file that the server may rewrite, so it keeps the role that a sentinel gave it. */
    FROM_FILE,
    /** A sentinel, which keeps all that it knows in its file. */
    SENTINEL;

    private static final String FILE = "server.conf";

    /** Prepares the server's directory, and returns the program's arguments for this start and all later ones. */
    List<String> prepare(List<String> settings, Path directory) {
        if (this == FROM_ARGUMENTS) {
            return settings;
        }
        Path file = directory.resolve(FILE);
        try {
            Files.writeString(file, settings.stream().map(Launch::toFileSyntax).collect(joining("", "", "\n")));
        } catch (IOException e) {
            throw new LocalServerException("Cannot write " + file + ": " + e, e);
        }
        return this == SENTINEL ? List.of(file.toString(), "--sentinel") : List.of(file.toString());
    }

    /** Returns what the log holds once the server takes commands. */
    String readyMessage() {
        return this == SENTINEL ? "Sentinel ID is" : "Ready to accept connections";
    }

    private static String toFileSyntax(String argument) {
        return argument.startsWith("--")
                ? "\n" + argument.substring(2)
                : " \"" + argument.replace("\\", "\\\\").replace("\"", "\\\"") + "\"";
    }
}
