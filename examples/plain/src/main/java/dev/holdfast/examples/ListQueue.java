package dev.holdfast.examples;

import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.PlainKeys;
import dev.holdfast.QueueOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import java.io.PrintStream;
import java.time.Duration;

/** Takes over a hand-made list queue, with an item that its old consumer left behind. */
final class ListQueue {
    private ListQueue() {}

    static void run(String url, PrintStream out) throws InterruptedException {
        try (RedisClient client = RedisClient.create(url);
                Holdfast holdfast = Holdfast.connect(url)) {
            RedisCommands<String, String> producer = client.connect().sync();
            producer.lpush("tasks:processing", "left behind");
            producer.lpush("tasks", "first", "second");

            PlainKeys list =
                    PlainKeys.list("tasks").processingList("tasks:processing").adoptAfter(Duration.ofSeconds(1));
            JobQueue<String> tasks = holdfast.queue(
                    "tasks", String.class, QueueOptions.defaults().from(list));
            holdfast.worker()
                    .concurrency(1)
                    .handle(tasks, job -> out.println(job.payload()))
                    .start();

            Examples.waitUntil(() -> tasks.stats().completed() == 3);
        }
    }
}
