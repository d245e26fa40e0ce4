package dev.holdfast.benchmarks.contender;

import static dev.holdfast.benchmarks.contender.RawStream.FIELD;
import static dev.holdfast.benchmarks.contender.RawStream.GROUP;
import static dev.holdfast.benchmarks.contender.RawStream.KEY;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.holdfast.benchmarks.measure.Dial;
import dev.holdfast.benchmarks.measure.Drain;
import dev.holdfast.benchmarks.measure.Entrant;
import dev.holdfast.benchmarks.measure.Outcome;
import io.lettuce.core.api.StatefulConnection;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.commons.pool2.impl.GenericObjectPoolConfig;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettucePoolingClientConfiguration;
import org.springframework.data.redis.connection.stream.Consumer;
import org.springframework.data.redis.connection.stream.MapRecord;
import org.springframework.data.redis.connection.stream.ReadOffset;
import org.springframework.data.redis.connection.stream.StreamOffset;
import org.springframework.data.redis.core.StreamOperations;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.stream.StreamMessageListenerContainer;
import org.springframework.data.redis.stream.StreamMessageListenerContainer.StreamMessageListenerContainerOptions;

/** Spring Data Redis' stream listener, acknowledging each entry after it has handled it. */
public final class SpringListener {
    private static final int BATCH = 100;
    private static final Duration POLL_TIMEOUT = Duration.ofMillis(100);

    private final String url;
    private final RawStream stream;

    public SpringListener(String url, RawStream stream) {
        this.url = url;
        this.stream = stream;
    }

    /** Enters a race to drain a group. */
    public Entrant draining() {
        return new Entrant("Spring Data Redis listener", Dial.of("consumers", 16, 32, 64), stream::fill, this::drain);
    }

    private Outcome drain(int entries, int consumers) throws InterruptedException {
        LettuceConnectionFactory connections = connect(consumers);
        ExecutorService executor = Executors.newCachedThreadPool();
        StreamMessageListenerContainer<String, MapRecord<String, String, String>> container =
                StreamMessageListenerContainer.create(
                        connections,
                        StreamMessageListenerContainerOptions.builder()
                                .batchSize(BATCH)
                                .pollTimeout(POLL_TIMEOUT)
                                .executor(executor)
                                .build());
        try {
            StreamOperations<String, String, String> operations = new StringRedisTemplate(connections).opsForStream();
            Drain drain = new Drain(entries);
            for (int i = 0; i < consumers; i++) {
                container.receive(
                        Consumer.from(GROUP, "consumer-" + i),
                        StreamOffset.create(KEY, ReadOffset.lastConsumed()),
                        entry -> {
                            drain.handle(requireNonNull(entry.getValue().get(FIELD)));
                            operations.acknowledge(GROUP, entry);
                        });
            }
            container.start();
            return drain.finish(stream::pending);
        } finally {
            container.stop();
            // The polls under way have to end before their connections are taken away.
            executor.shutdown();
            executor.awaitTermination(10, SECONDS);
            connections.destroy();
        }
    }

    /**
     * Acknowledgements share one connection, where they are pipelined. A blocking poll needs one of its own, and without
     * a pool Spring would open a new one for each poll. The pool is filled before the clock starts.
     */
    private LettuceConnectionFactory connect(int consumers) {
        GenericObjectPoolConfig<StatefulConnection<?, ?>> pool = new GenericObjectPoolConfig<>();
        pool.setMaxTotal(consumers + 1);
        pool.setMaxIdle(consumers + 1);
        pool.setMinIdle(consumers + 1);
        pool.setJmxEnabled(false);
        LettuceConnectionFactory connections = new LettuceConnectionFactory(
                LettuceConnectionFactory.createRedisConfiguration(url),
                LettucePoolingClientConfiguration.builder().poolConfig(pool).build());
        connections.setEagerInitialization(true);
        connections.start();
        return connections;
    }
}
