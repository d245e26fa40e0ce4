package dev.holdfast.internal.monitor;

import dev.holdfast.RedisUnavailableException;
import dev.holdfast.internal.redis.Patience;
import dev.holdfast.internal.redis.Redis;
import dev.holdfast.internal.redis.Reply;
import dev.holdfast.internal.redis.Request;
import dev.holdfast.internal.redis.Script;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * What one server says of itself.
 *
 * @param infos the fields of {@code INFO}; empty if that is denied
 * @param settings some of the settings; empty if {@code CONFIG GET} is denied or was not asked
 */
record Facts(String version, Map<String, String> infos, Map<String, String> settings) {

    /** Asks the server that has a key for its {@code INFO}. */
    static CompletableFuture<Facts> read(Redis redis, String key, Patience patience) {
        return redis.send(Request.keyless(Script.named("server/info")).about(key), patience)
                .thenApply(reply -> new Facts(reply.ok().text(), fields(reply.text()), Map.of()));
    }

    /** As {@link #read}, and for its settings too. */
    static CompletableFuture<Facts> readAll(Redis redis, String key, Patience patience) {
        Request config = Request.read("CONFIG", "GET", "maxmemory-policy", "appendonly", "appendfsync", "save");
        return read(redis, key, patience)
                .thenCompose(facts -> redis.send(config.about(key), patience)
                        .thenApply(reply -> new Facts(facts.version, facts.infos, reply.pairs(Reply::text)))
                        .exceptionally(failure -> {
                            if (failure.getCause() instanceof RedisUnavailableException down) {
                                throw new CompletionException(down);
                            }
                            return facts;
                        }));
    }

    private static Map<String, String> fields(String info) {
        Map<String, String> fields = new HashMap<>();
        info.lines()
                .map(line -> line.split(":", 2))
                .filter(parts -> parts.length == 2)
                .forEach(parts -> fields.put(parts[0], parts[1]));
        return fields;
    }

    Optional<String> info(String field) {
        return Optional.ofNullable(infos.get(field));
    }

    /** Returns a whole number from {@code INFO}, or 0 if there is none. */
    long number(String field) {
        return info(field)
                .filter(text -> text.matches("\\d{1,18}"))
                .map(Long::parseLong)
                .orElse(0L);
    }

    Optional<String> setting(String name) {
        return Optional.ofNullable(settings.get(name));
    }
}
