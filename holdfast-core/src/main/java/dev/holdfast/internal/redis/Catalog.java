package dev.holdfast.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfast.internal.util.Json;
import dev.holdfast.internal.util.Pages;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The names of a namespace's queues, or of its topics, so that they can be listed without scanning the server. */
public final class Catalog {
    private final Redis redis;
    private final String key;

    public Catalog(Redis redis, String key) {
        this.redis = redis;
        this.key = key;
    }

    public CompletableFuture<Reply> register(String name, String value, Patience patience) {
        Request request = change(new Json().put("name", name).put("value", value));
        return redis.send(request.incidental(), patience).thenApply(Reply::ok);
    }

    public void remove(String name) {
        redis.call(change(new Json().put("name", name))).ok();
    }

    public Optional<String> valueOf(String name) {
        return Optional.ofNullable(redis.call(Request.read("HGET", key, name)).textOrNull());
    }

    public List<String> names() {
        return Pages.stream("0", this::page).distinct().sorted().toList();
    }

    private Pages.Page<String> page(String cursor) {
        Reply reply = redis.call(Request.read("HSCAN", key, cursor, "COUNT", "500"));
        String next = reply.text();
        return new Pages.Page<>(
                List.copyOf(reply.array().pairs(Reply::bytes).keySet()), next.equals("0") ? null : next);
    }

    private Request change(Json args) {
        return Request.script(Script.named("catalog/register"), List.of(key.getBytes(UTF_8)), args);
    }
}
