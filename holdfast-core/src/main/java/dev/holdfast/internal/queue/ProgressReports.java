package dev.holdfast.internal.queue;

import dev.holdfast.internal.redis.Reply;
import dev.holdfast.internal.util.Background;
import dev.holdfast.internal.util.Futures;
import dev.holdfast.internal.util.Json;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes one job's progress to Redis without holding its handler up. A handler may report in a tight loop, so reports
 * are spaced out, and only the latest is sent. One that is lost is not worth failing the job for.
 */
final class ProgressReports {
    private static final Logger LOG = LoggerFactory.getLogger(ProgressReports.class);
    private static final Duration GAP = Duration.ofMillis(100);

    private final Function<Json, CompletableFuture<Reply>> sender;

    // Guarded by this.
    private @Nullable Json unsent;
    private boolean sending;

    ProgressReports(Function<Json, CompletableFuture<Reply>> sender) {
        this.sender = sender;
    }

    void report(double percent, @Nullable String message) {
        synchronized (this) {
            unsent = new Json().put("percent", Double.toString(percent)).put("message", message);
            if (sending) {
                return;
            }
            sending = true;
        }
        sendLatest();
    }

    private void sendLatest() {
        Json latest;
        synchronized (this) {
            latest = unsent;
            unsent = null;
            sending = latest != null;
        }
        if (latest != null) {
            Futures.whenDone(
                    Futures.start(() -> sender.apply(latest)),
                    reply -> Background.runAfter(GAP, this::sendLatest),
                    failure -> {
                        LOG.debug("A job's progress could not be stored.", failure);
                        Background.runAfter(GAP, this::sendLatest);
                    });
        }
    }
}
