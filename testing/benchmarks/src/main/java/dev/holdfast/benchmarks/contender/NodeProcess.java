package dev.holdfast.benchmarks.contender;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.holdfast.benchmarks.measure.Workload;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The Node.js process in which each {@link NodePeer} does its own counting and timing. It lasts for the whole
 * benchmark, so that it stays as warm as the JVM does.
 */
public final class NodeProcess implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Process node;

    /** Which peer does the work, on which server, with what jobs. */
    record Setup(String peer, int port, Workload workload) {}

    private record Call(Setup setup, String operation, List<Object> arguments) {}

    /**
     * Starts the process.
     *
     * @param directory the one that holds {@code main.js} and its installed packages
     */
    public NodeProcess(Path directory) {
        if (!Files.isDirectory(directory.resolve("node_modules"))) {
            throw new IllegalStateException(
                    "The peers are not installed in " + directory + ". Run scripts/get-node-peers.");
        }
        try {
            node = new ProcessBuilder("node", "main.js")
                    .directory(directory.toFile())
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot run node. Install Node.js 20 or later.", e);
        }
    }

    <T> T call(Setup setup, Class<T> resultType, String operation, Object... arguments) {
        try {
            Writer requests = node.outputWriter(UTF_8);
            requests.write(JSON.writeValueAsString(new Call(setup, operation, List.of(arguments))) + "\n");
            requests.flush();
            String result = node.inputReader(UTF_8).readLine();
            if (result == null) {
                throw new IOException("the process ended, for the reason on standard error");
            }
            return JSON.readValue(result, resultType);
        } catch (IOException e) {
            throw new UncheckedIOException(setup.peer() + "'s " + operation + " failed: " + e.getMessage(), e);
        }
    }

    @Override
    public void close() {
        node.destroyForcibly().onExit().join();
    }
}
