package dev.holdfast.benchmarks.measure;

import static java.util.stream.Collectors.toMap;

import io.lettuce.core.FlushMode;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Empties the benchmark's server between runs, and reads the server's own meters. */
public final class RedisProbe implements AutoCloseable {
    /** A command that is quicker than this does not reach the slow log. */
    public static final int SLOW_LOG_MILLIS = 1;

    private static final Pattern COMMAND_COUNT = Pattern.compile("cmdstat_(.+?):calls=(\\d+)");

    private final RedisClient client;
    private final RedisCommands<String, String> redis;

    public RedisProbe(String url) {
        client = RedisClient.create(url);
        redis = client.connect().sync();
    }

    /** Removes all data, and returns only when its memory is free, so that freeing it slows nobody's run. */
    public void flush() {
        redis.flushall(FlushMode.SYNC);
    }

    /** Returns once a replica has confirmed a write. */
    public void awaitReplica() {
        redis.set("replicated", "");
        if (redis.waitForReplication(1, 30_000) < 1) {
            throw new IllegalStateException("No replica came online within 30 seconds.");
        }
    }

    /** Returns the processor time that the server has used so far. */
    public double cpuSeconds() {
        return number("cpu", "used_cpu_user") + number("cpu", "used_cpu_sys");
    }

    /** Sets the server's counts of commands to zero. */
    public void resetCommandCounts() {
        redis.configResetstat();
    }

    /** Returns how often each command has run since the counts were reset, inside scripts too. */
    public Map<String, Long> commandCounts() {
        return COMMAND_COUNT
                .matcher(redis.info("commandstats"))
                .results()
                .collect(toMap(line -> line.group(1), line -> Long.parseLong(line.group(2))));
    }

    /** Returns the bytes that the server has allocated. */
    public double usedMemory() {
        return number("memory", "used_memory");
    }

    /** Returns how many clients are connected. */
    public double connections() {
        return number("clients", "connected_clients");
    }

    /** Returns the keys of the hashes in which Holdfast keeps its jobs on this server, one for each partition. */
    public List<String> jobKeys() {
        return redis.keys("holdfast:*:jobs");
    }

    /** Returns how many of Holdfast's jobs this server holds. */
    public long jobs() {
        return jobKeys().stream().mapToLong(redis::hlen).sum();
    }

    /** Returns the server's name and version. */
    public String version() {
        return info("server", "valkey_version")
                .map(version -> "Valkey " + version)
                .orElseGet(() -> "Redis " + info("server", "redis_version").orElseThrow());
    }

    /** Starts an empty slow log that is too long to overflow. */
    public void startSlowLog() {
        redis.configSet(Map.of(
                "slowlog-log-slower-than", Integer.toString(SLOW_LOG_MILLIS * 1_000),
                "slowlog-max-len", Integer.toString(Integer.MAX_VALUE)));
        redis.slowlogReset();
    }

    /** Ends the slow log, and returns the milliseconds of its longest command, or 0 if it is empty. */
    public double stopSlowLog() {
        redis.configSet("slowlog-log-slower-than", "-1");
        long micros = redis.slowlogGet(-1).stream()
                .mapToLong(entry -> (Long) ((List<?>) entry).get(2))
                .max()
                .orElse(0);
        redis.slowlogReset();
        return micros / 1e3;
    }

    @Override
    public void close() {
        client.close();
    }

    private double number(String section, String field) {
        return Double.parseDouble(info(section, field).orElseThrow());
    }

    private Optional<String> info(String section, String field) {
        return redis.info(section)
                .lines()
                .filter(line -> line.startsWith(field + ":"))
                .map(line -> line.substring(field.length() + 1))
                .findFirst();
    }
}
