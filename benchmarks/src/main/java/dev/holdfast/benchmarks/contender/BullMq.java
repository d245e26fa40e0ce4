package dev.holdfast.benchmarks.contender;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.holdfast.benchmarks.measure.Arrivals;
import dev.holdfast.benchmarks.measure.Dial;
import dev.holdfast.benchmarks.measure.Latencies;
import dev.holdfast.benchmarks.measure.Outcome;
import dev.holdfast.benchmarks.measure.PacedRun;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * BullMQ, in a Node.js process that does its own counting and timing. The process lasts for the whole benchmark, so
 * that it stays as warm as the JVM does.
 */
public final class BullMq implements QueueContender, AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Process node;

    private record Call(String operation, List<Object> arguments) {}

    /**
     * Starts the process.
     *
     * @param directory the one that holds {@code main.js} and its installed packages
     */
    public BullMq(Path directory, int port) {
        if (!Files.isDirectory(directory.resolve("node_modules"))) {
            throw new IllegalStateException("BullMQ is not installed in " + directory + ". Run scripts/get-bullmq.");
        }
        try {
            node = new ProcessBuilder("node", "main.js", Integer.toString(port))
                    .directory(directory.toFile())
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot run node. Install Node.js 20 or later.", e);
        }
    }

    /** Returns the versions of BullMQ, its Redis client and Node.js. */
    public String versions() {
        return call(String.class, "versions");
    }

    @Override
    public String name() {
        return "BullMQ";
    }

    @Override
    public Dial concurrency() {
        return Dial.of("concurrency", 32, 64, 128, 256);
    }

    @Override
    public void fill(int jobs, int priorities) {
        // A job that this fails to add is an error of the drain that follows.
        call(Outcome.class, "enqueueInBulk", jobs, 2, BULK_SIZE, priorities);
    }

    @Override
    public Outcome drain(int jobs, int concurrency) {
        return call(Outcome.class, "drain", jobs, concurrency);
    }

    @Override
    public Outcome enqueueInBulk(int jobs, int callers) {
        return call(Outcome.class, "enqueueInBulk", jobs, callers, BULK_SIZE, 0);
    }

    @Override
    public Outcome enqueueSingly(int jobs, int callers) {
        return call(Outcome.class, "enqueueSingly", jobs, callers);
    }

    @Override
    public Latencies deliver(Arrivals arrivals) {
        return call(Latencies.class, "deliver", arrivals, DEFAULT_CONCURRENCY, PacedRun.TIMER_SLACK_MILLIS);
    }

    @Override
    public void close() {
        node.destroyForcibly().onExit().join();
    }

    private <T> T call(Class<T> resultType, String operation, Object... arguments) {
        try {
            Writer requests = node.outputWriter(UTF_8);
            requests.write(JSON.writeValueAsString(new Call(operation, List.of(arguments))) + "\n");
            requests.flush();
            String result = node.inputReader(UTF_8).readLine();
            if (result == null) {
                throw new IOException("the process ended, for the reason on standard error");
            }
            return JSON.readValue(result, resultType);
        } catch (IOException e) {
            throw new UncheckedIOException("BullMQ's " + operation + " failed: " + e.getMessage(), e);
        }
    }
}
