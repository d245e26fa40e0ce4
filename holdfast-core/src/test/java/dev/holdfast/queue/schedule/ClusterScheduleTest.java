package dev.holdfast.queue.schedule;

import static dev.holdfast.support.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.JobOptions;
import dev.holdfast.JobQueue;
import dev.holdfast.QueueOptions;
import dev.holdfast.Schedule;
import dev.holdfast.support.OnCluster;
import dev.holdfast.support.Partitions;
import dev.holdfast.support.TestRedis;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@OnCluster
class ClusterScheduleTest {
    private static final int SCHEDULES = 12;

    @RegisterExtension
    final TestRedis redis = new TestRedis();

    @Test
    void workerFiresTheSchedulesOfEveryNode() {
        JobQueue<String> queue = redis.holdfast()
                .queue("jobs", String.class, QueueOptions.defaults().partitions(3));
        Map<String, Integer> partitionByName = new ConcurrentHashMap<>();
        redis.holdfast()
                .worker()
                .handle(queue, job -> partitionByName.put(job.payload(), Partitions.of(job.id())))
                .start();

        for (int i = 0; i < SCHEDULES; i++) {
            String name = "tenant" + i;
            queue.schedules()
                    .put(
                            name,
                            Schedule.every(Duration.ofMillis(200)),
                            name,
                            JobOptions.defaults().orderKey(name));
        }

        eventually().until(() -> partitionByName.size() == SCHEDULES);
        assertThat(Set.copyOf(partitionByName.values())).containsExactlyInAnyOrder(0, 1, 2);
        assertThat(queue.schedules().list())
                .hasSize(SCHEDULES)
                .allMatch(info -> queue.schedules().remove(info.name()));
    }
}
