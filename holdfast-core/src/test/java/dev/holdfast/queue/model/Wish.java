package dev.holdfast.queue.model;

import dev.holdfast.JobOptions;
import java.time.Duration;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** What an enqueue asks for. */
record Wish(
        String payload,
        int priority,
        boolean delayed,
        @Nullable String uniqueKey,
        boolean replace,
        @Nullable String orderKey,
        boolean expires,
        boolean keepsResult) {

    /** A time that no test reaches. */
    static final Duration FAR = Duration.ofDays(1);

    /** Keys follow {@code era} and so go out of use, since one whose job is delayed may never be free again. */
    static Wish random(Random random, String payload, int era) {
        if (random.nextInt(3) == 0) {
            return new Wish(payload, 0, false, null, false, null, false, false);
        }
        String uniqueKey = random.nextBoolean() ? null : "key " + (era + random.nextInt(3));
        return new Wish(
                payload,
                randomPriority(random),
                random.nextInt(8) == 0,
                uniqueKey,
                uniqueKey != null && random.nextInt(3) > 0,
                random.nextInt(3) == 0 ? null : "line " + (era + random.nextInt(4)),
                random.nextBoolean(),
                random.nextBoolean());
    }

    static int randomPriority(Random random) {
        return random.nextBoolean() ? 0 : random.nextInt(-2, 3);
    }

    JobOptions options() {
        JobOptions options = JobOptions.defaults().priority(priority).delay(delayed ? FAR : Duration.ZERO);
        options = uniqueKey == null ? options : options.uniqueKey(uniqueKey);
        options = replace ? options.onDuplicate(JobOptions.OnDuplicate.REPLACE) : options;
        options = orderKey == null ? options : options.orderKey(orderKey);
        options = expires ? options.expiresAfter(FAR) : options;
        return keepsResult ? options.keepResult(FAR) : options;
    }
}
