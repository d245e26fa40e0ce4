package dev.holdfast.system.rig;

import dev.holdfast.Holdfast;
import dev.holdfast.PlainKeys;
import dev.holdfast.QueueOptions;
import dev.holdfast.Source;
import dev.holdfast.Topic;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.List;
import java.util.stream.Stream;

/** The ways in which jobs reach a worker. Plain keys are filled as another program would fill them. */
public enum SourceKind {
    QUEUE,
    PLAIN_LIST,
    SORTED_SETS,
    GROUP,
    TWO_GROUPS;

    static final String PROCESSING_LIST = "inbox:processing";

    private static final String NAME = "tasks";
    private static final String LIST = "inbox";
    private static final List<String> RANKINGS = List.of("rank:east", "rank:central", "rank:west");

    /** Returns the sources that must each run every task. */
    List<Source<String>> open(Holdfast holdfast) {
        return switch (this) {
            case QUEUE -> List.of(holdfast.queue(NAME, String.class));
            case PLAIN_LIST -> fedBy(holdfast, PlainKeys.list(LIST).processingList(PROCESSING_LIST));
            case SORTED_SETS -> fedBy(holdfast, PlainKeys.sortedSets(RANKINGS.toArray(String[]::new)));
            case GROUP -> List.of(topic(holdfast).group("billing"));
            case TWO_GROUPS ->
                List.of(topic(holdfast).group("billing"), topic(holdfast).group("shipping"));
        };
    }

    void add(List<Task> tasks, Holdfast holdfast, RedisCommands<String, String> redis) {
        List<String> payloads = tasks.stream().map(Task::payload).toList();
        switch (this) {
            case QUEUE -> holdfast.queue(NAME, String.class).enqueueAll(payloads);
            case PLAIN_LIST -> redis.lpush(LIST, payloads.toArray(String[]::new));
            case SORTED_SETS -> RANKINGS.forEach(key -> rank(tasks, key, redis));
            case GROUP, TWO_GROUPS -> topic(holdfast).publishAll(payloads);
        }
    }

    private static void rank(List<Task> tasks, String key, RedisCommands<String, String> redis) {
        Object[] scoresAndMembers = tasks.stream()
                .filter(task -> RANKINGS.get(task.number() % RANKINGS.size()).equals(key))
                .flatMap(task -> Stream.<Object>of((double) task.number(), task.payload()))
                .toArray();
        if (scoresAndMembers.length > 0) {
            redis.zadd(key, scoresAndMembers);
        }
    }

    private static List<Source<String>> fedBy(Holdfast holdfast, PlainKeys keys) {
        return List.of(
                holdfast.queue(NAME, String.class, QueueOptions.defaults().from(keys)));
    }

    private static Topic<String> topic(Holdfast holdfast) {
        return holdfast.topic(NAME, String.class);
    }
}
