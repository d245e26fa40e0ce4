package dev.holdfast.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfast.OutcomeUnknownException;
import dev.holdfast.RedisUnavailableException;
import dev.holdfast.internal.redis.Redis;
import dev.holdfast.internal.redis.Request;
import dev.holdfast.internal.redis.RetryDeadline;
import dev.holdfast.internal.script.Script;
import dev.holdfast.internal.util.Json;
import java.time.Duration;
import java.util.List;

/** The dashboard sessions that have been ended early. They are kept in Redis, so that every process knows of them. */
public final class SignOuts {
    private final Redis redis;
    private final String key;

    SignOuts(Redis redis, String key) {
        this.redis = redis;
        this.key = key;
    }

    /**
     * Records a sign-out for at least {@code keepFor}.
     *
     * @throws dev.holdfast.HoldfastException if it is not known to be recorded. If Redis is only away, it is recorded
     *     when Redis returns.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // The caller has been told, and does not wait for the second try.
    public void add(String session, Duration keepFor) {
        Request add = Request.script(
                Script.named("signout/add"),
                List.of(key.getBytes(UTF_8)),
                new Json().put("session", session).put("keepFor", keepFor));
        try {
            redis.call(add).ok();
        } catch (RedisUnavailableException | OutcomeUnknownException away) {
            redis.send(add, RetryDeadline.endless());
            throw away;
        }
    }

    public boolean contains(String session) {
        return redis.call(Request.read("ZSCORE", key, session)).textOrNull() != null;
    }
}
