package dev.holdfast.benchmarks.scenario;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.holdfast.benchmarks.contender.HoldfastQueue;
import dev.holdfast.benchmarks.measure.Jvm;
import dev.holdfast.benchmarks.measure.Outcome;
import dev.holdfast.benchmarks.measure.RedisProbe;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Fills and drains backlogs in a JVM of its own, whose heap is far smaller than they are. */
final class BacklogProcess {
    static final int HEAP_MEGABYTES = 256;
    static final int CONCURRENCY = 1_024;

    private static final ObjectMapper JSON = new ObjectMapper();

    /** One backlog, with the milliseconds of the longest script while it was filled and while it was drained. */
    record Run(Outcome drain, double longestFilling, double longestDraining) {}

    private BacklogProcess() {}

    /** Starts the JVM, and returns a run for each size. */
    static List<Run> launch(String url, int... sizes) throws InterruptedException {
        Process jvm = Jvm.start(
                List.of("-Xmx" + HEAP_MEGABYTES + "m", "-XX:+ExitOnOutOfMemoryError"),
                BacklogProcess.class,
                Stream.concat(Stream.of(url), IntStream.of(sizes).mapToObj(Integer::toString))
                        .toList());
        try {
            // The result is too short to fill the pipe, so it can wait there.
            int status = jvm.waitFor();
            if (status != 0) {
                throw new IllegalStateException("The JVM with the small heap exited with status " + status + ".");
            }
            return List.of(JSON.readValue(jvm.getInputStream(), Run[].class));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            jvm.destroyForcibly();
        }
    }

    /** Takes the server's address and then the sizes, and prints the runs as JSON. */
    public static void main(String[] args) throws IOException, InterruptedException {
        HoldfastQueue holdfast = new HoldfastQueue(args[0]);
        List<Run> runs = new ArrayList<>();
        try (RedisProbe redis = new RedisProbe(args[0])) {
            for (int i = 1; i < args.length; i++) {
                int jobs = Integer.parseInt(args[i]);
                redis.flush();
                redis.startSlowLog();
                holdfast.fill(jobs);
                double longestFilling = redis.stopSlowLog();
                redis.startSlowLog();
                Outcome drain = holdfast.drain(jobs, CONCURRENCY);
                runs.add(new Run(drain, longestFilling, redis.stopSlowLog()));
            }
        }
        System.out.println(JSON.writeValueAsString(runs));
    }
}
