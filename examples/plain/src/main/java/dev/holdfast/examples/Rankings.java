package dev.holdfast.examples;

import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.PlainKeys;
import dev.holdfast.QueueOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import java.io.PrintStream;

/** Consumes three regional rankings as one queue, best score first. */
final class Rankings {
    private Rankings() {}

    static void run(String url, PrintStream out) throws InterruptedException {
        try (RedisClient client = RedisClient.create(url);
                Holdfast holdfast = Holdfast.connect(url)) {
            RedisCommands<String, String> producer = client.connect().sync();
            producer.zadd("rank:{east}", 91, "task-east-17");
            producer.zadd("rank:{central}", 96, "task-central-08");
            producer.zadd("rank:{west}", 88, "task-west-22");

            PlainKeys regions = PlainKeys.sortedSets("rank:{east}", "rank:{central}", "rank:{west}")
                    .highestFirst();
            JobQueue<String> ranked = holdfast.queue(
                    "ranked", String.class, QueueOptions.defaults().from(regions));
            holdfast.worker()
                    .concurrency(1)
                    .handle(
                            ranked,
                            job -> out.println(job.source() + " " + job.score().orElseThrow()))
                    .start();

            Examples.waitUntil(() -> ranked.stats().isDrained());
        }
    }
}
