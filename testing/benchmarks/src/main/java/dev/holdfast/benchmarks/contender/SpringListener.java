package dev.holdfast.benchmarks.contender;

import static dev.holdfast.benchmarks.contender.RawStream.FIELD;
import static dev.holdfast.benchmarks.contender.RawStream.GROUP;
import static dev.holdfast.benchmarks.contender.RawStream.KEY;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.holdfast.benchmarks.measure.Arrivals;
import dev.holdfast.benchmarks.measure.Drain;
import dev.holdfast.benchmarks.measure.Latencies;
import dev.holdfast.benchmarks.measure.Outcome;
import dev.holdfast.benchmarks.measure.PacedRun;
import dev.holdfast.benchmarks.measure.Payloads;
import dev.holdfast.benchmarks.measure.TunedSetting;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.stream.Consumer;
import org.springframework.data.redis.connection.stream.MapRecord;
import org.springframework.data.redis.connection.stream.ReadOffset;
import org.springframework.data.redis.connection.stream.StreamOffset;
import org.springframework.data.redis.core.StreamOperations;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.stream.StreamMessageListenerContainer;
import org.springframework.data.redis.stream.StreamMessageListenerContainer.StreamMessageListenerContainerOptions;

/** Spring Data Redis' stream listener, acknowledging each entry after it has handled it. */
public final class SpringListener implements BulkContender {
    private static final int BATCH = 100;
    private static final Duration POLL_TIMEOUT = Duration.ofMillis(100);

    private final String url;
    private final RawStream stream;

    public SpringListener(String url, RawStream stream) {
        this.url = url;
        this.stream = stream;
    }

    @Override
    public String name() {
        return "Spring Data Redis listener";
    }

    @Override
    public TunedSetting concurrency() {
        return TunedSetting.of("consumers", 32, 64, 128, 256);
    }

    @Override
    public void fill(int jobs) {
        stream.fill(jobs);
    }

    @Override
    public Outcome drain(int jobs, int consumers) throws InterruptedException {
        try (SpringConnections connections = new SpringConnections(url, consumers);
                HandlerThreads threads = new HandlerThreads()) {
            Drain drain = new Drain(jobs);
            try (Running listener = listen(connections, threads, consumers, drain::handle)) {
                return drain.finish(stream::pending);
            }
        }
    }

    @Override
    public Outcome enqueueInBulk(int jobs, int callers) throws InterruptedException {
        try (SpringConnections connections = new SpringConnections(url, callers)) {
            return new Callers(callers, BULK_SIZE)
                    .time(jobs, first -> pipeline(connections, Payloads.batch(first, BULK_SIZE, jobs)), stream::length);
        }
    }

    @Override
    public Outcome enqueueSingly(int jobs, int callers) throws InterruptedException {
        try (SpringConnections connections = new SpringConnections(url, 0)) {
            StreamOperations<String, String, String> operations = operations(connections);
            return new Callers(callers, 1)
                    .time(jobs, number -> operations.add(KEY, Map.of(FIELD, Payloads.of(number))), stream::length);
        }
    }

    @Override
    public Latencies deliver(Arrivals arrivals) throws InterruptedException {
        stream.fill(0);
        PacedRun run = new PacedRun(arrivals);
        try (SpringConnections producer = new SpringConnections(url, 0);
                SpringConnections consumer = new SpringConnections(url, DEFAULT_CONCURRENCY);
                HandlerThreads threads = new HandlerThreads();
                Running listener = listen(consumer, threads, DEFAULT_CONCURRENCY, run::handle)) {
            StreamOperations<String, String, String> operations = operations(producer);
            return run.sendBlocking(payload -> operations.add(KEY, Map.of(FIELD, payload)));
        }
    }

    private static Running listen(
            SpringConnections connections,
            HandlerThreads threads,
            int consumers,
            java.util.function.Consumer<String> handler) {
        StreamMessageListenerContainer<String, MapRecord<String, String, String>> container =
                StreamMessageListenerContainer.create(
                        connections.factory(),
                        StreamMessageListenerContainerOptions.builder()
                                .batchSize(BATCH)
                                .pollTimeout(POLL_TIMEOUT)
                                .executor(threads.executor())
                                .build());
        StreamOperations<String, String, String> operations = operations(connections);
        for (int i = 0; i < consumers; i++) {
            container.receive(
                    Consumer.from(GROUP, "consumer-" + i),
                    StreamOffset.create(KEY, ReadOffset.lastConsumed()),
                    entry -> {
                        handler.accept(requireNonNull(entry.getValue().get(FIELD)));
                        operations.acknowledge(GROUP, entry);
                    });
        }
        container.start();
        return container::stop;
    }

    private static void pipeline(SpringConnections connections, List<String> payloads) {
        byte[] key = KEY.getBytes(UTF_8);
        byte[] field = FIELD.getBytes(UTF_8);
        try (RedisConnection connection = connections.factory().getConnection()) {
            connection.openPipeline();
            for (String payload : payloads) {
                connection.streamCommands().xAdd(key, Map.of(field, payload.getBytes(UTF_8)));
            }
            connection.closePipeline();
        }
    }

    private static StreamOperations<String, String, String> operations(SpringConnections connections) {
        return new StringRedisTemplate(connections.factory()).opsForStream();
    }
}
