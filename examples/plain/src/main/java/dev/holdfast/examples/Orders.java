package dev.holdfast.examples;

import dev.holdfast.Group;
import dev.holdfast.GroupOptions;
import dev.holdfast.Holdfast;
import dev.holdfast.Topic;
import io.lettuce.core.Consumer;
import io.lettuce.core.RedisClient;
import io.lettuce.core.XReadArgs.StreamOffset;
import io.lettuce.core.api.sync.RedisCommands;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Map;

/**
 * Takes over the group {@code order-workers} of the stream {@code orders}, whose consumer died before it acknowledged.
 */
final class Orders {
    record Order(String sku, int count) {}

    private Orders() {}

    static void run(String url, PrintStream out) throws InterruptedException {
        leaveAnOrderPending(url);
        try (Holdfast holdfast = Holdfast.connect(url)) {
            Topic<Order> orders = holdfast.topic("orders", Order.class);
            orders.publish(new Order("rope", 2));

            GroupOptions options = GroupOptions.defaults().foreignIdle(Duration.ofSeconds(1));
            Group<Order> group = orders.group("order-workers", options);
            holdfast.worker().handle(group, job -> out.println(job.payload())).start();

            Examples.waitUntil(() -> group.stats().isDrained());
            out.println("Recovered: " + group.stats().claimed());
        }
    }

    @SuppressWarnings("unchecked") // Lettuce takes the offsets as generic varargs.
    private static void leaveAnOrderPending(String url) {
        try (RedisClient client = RedisClient.create(url)) {
            RedisCommands<String, String> other = client.connect().sync();
            other.xadd("orders", Map.of("sku", "anchor", "count", "1"));
            other.xgroupCreate(StreamOffset.from("orders", "0"), "order-workers");
            other.xreadgroup(Consumer.from("order-workers", "crashed"), StreamOffset.lastConsumed("orders"));
        }
    }
}
