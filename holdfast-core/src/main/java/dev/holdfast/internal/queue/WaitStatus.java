package dev.holdfast.internal.queue;

import dev.holdfast.admin.Explanation;
import dev.holdfast.internal.redis.Reply;
import java.time.Duration;
import java.util.Optional;

/**
 * What a waiting job waits for, as {@code queue/include/standing.lua} works it out.
 *
 * @param ahead about how many jobs of its partition, or of its order key if it is blocked, come first
 * @param limit what holds the partition's claims back
 */
record WaitStatus(
        long ahead, Optional<String> blocker, Optional<Explanation.Reason> limit, Optional<Duration> limitEndsIn) {

    static WaitStatus read(Reply reply) {
        if (!reply.hasNext()) {
            return new WaitStatus(0, Optional.empty(), Optional.empty(), Optional.empty());
        }
        return new WaitStatus(
                reply.number(),
                Optional.ofNullable(reply.textOrNull()),
                Optional.ofNullable(reply.textOrNull()).map(Explanation.Reason::valueOf),
                reply.waitTime());
    }
}
