package dev.holdfast.internal.redis;

import dev.holdfast.HoldfastException;
import dev.holdfast.RedisUnavailableException;
import dev.holdfast.internal.util.Ticks;
import io.lettuce.core.RedisCommandTimeoutException;
import java.util.concurrent.CompletionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The first contact with a server. It fails at once where waiting would not help, with one clear message. */
final class ServerCheck {
    /** Servers before 7.0 have no such field. INFO is not used, since an ACL may forbid it. */
    private static final String HAS_VERSION = "return rawget(redis, 'REDIS_VERSION_NUM') and 1 or 0";

    private static final Pattern VERSION = Pattern.compile("redis_version:(\\S+)");

    private ServerCheck() {}

    static void run(Redis redis, Attempts.Route route) {
        connect(route, Ticks.after(redis.timeout()));
        if (!redis.call(Request.read("EVAL", HAS_VERSION, "0")).flag()) {
            Matcher version =
                    VERSION.matcher(redis.call(Request.read("INFO", "server")).text());
            throw new HoldfastException("Redis at %s is version %s, but Holdfast needs 7.0 or later. Upgrade it."
                    .formatted(route.server(), version.find() ? version.group(1) : "unknown"));
        }
    }

    private static void connect(Attempts.Route route, long deadline) {
        while (true) {
            try {
                route.link().connection().join();
                return;
            } catch (CompletionException e) {
                Fault fault = Fault.of(e);
                if (fault.isReply() && fault.isPassing()) {
                    // The server is there and will be ready; the request that follows waits for it.
                    return;
                }
                // A JVM that is still starting on a busy machine can miss the handshake's short deadline.
                boolean slow = fault.cause() instanceof RedisCommandTimeoutException;
                if (!slow || Ticks.now() >= deadline) {
                    String message = fault.describe(route.server());
                    throw fault.isPassing()
                            ? new RedisUnavailableException(message, fault.safeCause())
                            : new HoldfastException(message, fault.safeCause());
                }
            }
        }
    }
}
