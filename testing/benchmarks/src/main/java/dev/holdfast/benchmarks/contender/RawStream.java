package dev.holdfast.benchmarks.contender;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.holdfast.benchmarks.measure.Candidate;
import dev.holdfast.benchmarks.measure.Drain;
import dev.holdfast.benchmarks.measure.Outcome;
import dev.holdfast.benchmarks.measure.Payloads;
import dev.holdfast.benchmarks.measure.TunedSetting;
import io.lettuce.core.Consumer;
import io.lettuce.core.RedisClient;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.StreamMessage;
import io.lettuce.core.XClaimArgs;
import io.lettuce.core.XGroupCreateArgs;
import io.lettuce.core.XReadArgs;
import io.lettuce.core.XReadArgs.StreamOffset;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.ByteArrayCodec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;

/**
 * A stream and its group, through bare Lettuce. It sets up the same data for every stream contender, and its own drain
 * is the floor: {@code XREADGROUP} and {@code XACK}, with no handler threads, leases or retries.
 */
public final class RawStream implements AutoCloseable {
    static final String KEY = "bench";
    static final String GROUP = "workers";
    static final String FIELD = "payload";

    private static final int FLOOR_LOOPS = 2;
    private static final int SETUP_BATCH = 1_000;
    private static final String ADD_ALL = "for i = 2, #ARGV do redis.call('XADD', KEYS[1], '*', ARGV[1], ARGV[i]) end";

    private final RedisClient client;
    private final StatefulRedisConnection<String, String> connection;

    public RawStream(String url) {
        client = RedisClient.create(url);
        connection = client.connect();
    }

    /** Enters a race as the floor. */
    public Candidate floor() {
        return new Candidate(
                "XREADGROUP + XACK floor", TunedSetting.of("batch", 250, 1_000, 4_000), this::fill, this::drain);
    }

    /** Makes the group, and adds entries that it has yet to read. */
    void fill(int entries) {
        RedisCommands<String, String> redis = connection.sync();
        redis.xgroupCreate(StreamOffset.from(KEY, "0"), GROUP, XGroupCreateArgs.Builder.mkstream());
        for (int first = 0; first < entries; first += SETUP_BATCH) {
            List<String> payloads = Payloads.batch(first, SETUP_BATCH, entries);
            String[] arguments =
                    Stream.concat(Stream.of(FIELD), payloads.stream()).toArray(String[]::new);
            redis.eval(ADD_ALL, ScriptOutputType.STATUS, new String[] {KEY}, arguments);
        }
    }

    /** Leaves every unread entry pending on a consumer of another program, which has been gone for an hour. */
    void abandonAll() {
        RedisCommands<String, String> redis = connection.sync();
        Consumer<String> gone = Consumer.from(GROUP, "gone");
        XClaimArgs longIdle = XClaimArgs.Builder.justid().minIdleTime(0).idle(Duration.ofHours(1));
        readAll(redis, gone, KEY, SETUP_BATCH, entries -> redis.xclaim(KEY, gone, longIdle, ids(entries)));
    }

    /** Adds an entry without waiting for the reply. */
    CompletionStage<String> add(String payload) {
        return connection.async().xadd(KEY, Map.of(FIELD, payload));
    }

    /** Returns how many entries the stream holds. */
    long length() {
        return connection.sync().xlen(KEY);
    }

    /** Returns how many entries have been read and not acknowledged. */
    long pending() {
        return connection.sync().xpending(KEY, GROUP).getCount();
    }

    @Override
    public void close() {
        client.close();
    }

    private Outcome drain(int entries, int batch) throws InterruptedException {
        Drain drain = new Drain(entries);
        Threads.run(FLOOR_LOOPS, () -> {
            byte[] key = bytes(KEY);
            byte[] group = bytes(GROUP);
            Consumer<byte[]> consumer =
                    Consumer.from(group, bytes(Thread.currentThread().getName()));
            try (StatefulRedisConnection<byte[], byte[]> own = client.connect(ByteArrayCodec.INSTANCE)) {
                readAll(own.sync(), consumer, key, batch, read -> {
                    for (StreamMessage<byte[], byte[]> entry : read) {
                        entry.getBody().values().forEach(payload -> drain.handle(new String(payload, ISO_8859_1)));
                    }
                    own.sync().xack(key, group, ids(read));
                });
            }
        });
        return drain.finish(this::pending);
    }

    @SuppressWarnings("unchecked") // Lettuce takes the offsets as generic varargs.
    private static <T> void readAll(
            RedisCommands<T, T> redis, Consumer<T> consumer, T key, int batch, BatchHandler<T> handler) {
        while (true) {
            List<StreamMessage<T, T>> read =
                    redis.xreadgroup(consumer, XReadArgs.Builder.count(batch), StreamOffset.lastConsumed(key));
            if (read.isEmpty()) {
                return;
            }
            handler.handle(read);
        }
    }

    private static String[] ids(List<? extends StreamMessage<?, ?>> entries) {
        return entries.stream().map(StreamMessage::getId).toArray(String[]::new);
    }

    private static byte[] bytes(String text) {
        return text.getBytes(ISO_8859_1);
    }

    private interface BatchHandler<T> {
        void handle(List<StreamMessage<T, T>> entries);
    }
}
