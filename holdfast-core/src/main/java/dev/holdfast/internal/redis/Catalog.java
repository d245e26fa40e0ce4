package dev.holdfast.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfast.internal.script.Script;
import dev.holdfast.internal.util.Json;
import dev.holdfast.internal.util.Pages;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The names of a namespace's queues, or of its topics, so that they can be listed without scanning the server. */
public final class Catalog {
    private static final Script REGISTER = Script.named("catalog/register");
    private static final Duration WAIT_ON_A_CLUSTER = Duration.ofSeconds(2);

    private final Redis redis;
    private final String key;

    public Catalog(Redis redis, String key) {
        this.redis = redis;
        this.key = key;
    }

    /** Records a name. If the catalog is on a node of its own that is down, no queue or topic waits for it. */
    public CompletableFuture<Void> register(String name, String value, RetryDeadline deadline) {
        Request request =
                change(new Json().put("name", name).put("value", value)).incidental();
        if (!redis.slots().isCluster()) {
            return redis.send(request, deadline).thenAccept(Reply::ok);
        }
        return redis.send(request, RetryDeadline.endless())
                .thenAccept(Reply::ok)
                .completeOnTimeout(null, WAIT_ON_A_CLUSTER.toMillis(), TimeUnit.MILLISECONDS);
    }

    public void remove(String name) {
        redis.call(change(new Json().put("name", name))).ok();
    }

    public Optional<String> valueOf(String name) {
        return Optional.ofNullable(redis.call(Request.read("HGET", key, name)).textOrNull());
    }

    public List<String> names() {
        return Pages.scan(this::page).distinct().sorted().toList();
    }

    private Pages.Page<String> page(String cursor) {
        Reply reply = redis.call(Request.read("HSCAN", key, cursor, "COUNT", "500"));
        String next = reply.text();
        return new Pages.Page<>(List.copyOf(reply.array().pairs(Reply::bytes).keySet()), next);
    }

    private Request change(Json args) {
        return Request.script(REGISTER, List.of(key.getBytes(UTF_8)), args);
    }
}
