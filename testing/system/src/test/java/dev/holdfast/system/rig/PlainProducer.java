package dev.holdfast.system.rig;

import static java.util.stream.Collectors.groupingBy;

import dev.holdfast.server.LocalServerException;
import dev.holdfast.system.deployment.Deployment;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.sync.RedisCommands;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Fills plain keys as a careful program without Holdfast would: a write, and then WAIT on the same connection. */
final class PlainProducer implements Producer {
    private static final RedisClient LETTUCE = RedisClient.create();

    static {
        // A client that resends after a reconnect could add an item twice, or have WAIT confirm nothing.
        LETTUCE.setOptions(ClientOptions.builder().autoReconnect(false).build());
    }

    private final Deployment deployment;
    private final SourceKind kind;
    private final int replicas;
    private final Duration timeout;
    private final Answers answers;
    private final Map<String, StatefulRedisConnection<String, String>> connections = new HashMap<>();

    PlainProducer(Deployment deployment, SourceKind kind, int replicas, Duration timeout, Answers answers) {
        this.deployment = deployment;
        this.kind = kind;
        this.replicas = replicas;
        this.timeout = timeout;
        this.answers = answers;
    }

    @Override
    public int offer(List<Task> tasks) {
        if (!connections.values().stream().allMatch(StatefulRedisConnection::isOpen)) {
            close();
        }
        int accepted = 0;
        for (Map.Entry<String, List<Task>> share :
                tasks.stream().collect(groupingBy(this::keyOf)).entrySet()) {
            Answer answer = send(share.getKey(), share.getValue());
            share.getValue().forEach(task -> answers.note(task, answer));
            if (answer == Answer.ACCEPTED) {
                accepted += share.getValue().size();
            } else {
                // The keys may be on other servers by now.
                close();
            }
        }
        return accepted;
    }

    @Override
    public void close() {
        connections.values().forEach(StatefulRedisConnection::close);
        connections.clear();
    }

    private String keyOf(Task task) {
        return kind == SourceKind.PLAIN_LIST
                ? SourceKind.LIST
                : SourceKind.RANKINGS.get(task.number() % SourceKind.RANKINGS.size());
    }

    private Answer send(String key, List<Task> tasks) {
        RedisCommands<String, String> redis;
        try {
            redis = connections.computeIfAbsent(key, this::connect).sync();
        } catch (RedisException | LocalServerException unreachable) {
            return Answer.REFUSED;
        }
        try {
            write(redis, key, tasks);
        } catch (RedisCommandExecutionException errorReply) {
            return Answer.REFUSED;
        } catch (RedisException noReply) {
            return Answer.UNKNOWN;
        }
        return isConfirmed(redis) ? Answer.ACCEPTED : Answer.UNKNOWN;
    }

    private StatefulRedisConnection<String, String> connect(String key) {
        RedisURI uri = RedisURI.create(deployment.urlOf(key));
        uri.setTimeout(timeout);
        return LETTUCE.connect(uri);
    }

    private void write(RedisCommands<String, String> redis, String key, List<Task> tasks) {
        if (kind == SourceKind.PLAIN_LIST) {
            redis.lpush(key, tasks.stream().map(Task::payload).toArray(String[]::new));
        } else {
            Object[] scoresAndMembers = tasks.stream()
                    .flatMap(task -> Stream.<Object>of((double) task.number(), task.payload()))
                    .toArray();
            redis.zadd(key, scoresAndMembers);
        }
    }

    private boolean isConfirmed(RedisCommands<String, String> redis) {
        try {
            return replicas == 0 || redis.waitForReplication(replicas, timeout.toMillis() / 3) >= replicas;
        } catch (RedisException e) {
            return false;
        }
    }
}
