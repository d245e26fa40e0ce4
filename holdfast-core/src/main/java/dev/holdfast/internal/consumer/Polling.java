package dev.holdfast.internal.consumer;

import dev.holdfast.internal.util.Durations;
import java.time.Duration;
import java.util.Optional;

/** When a consumer looks at an empty feed again, and how often it rescues. Together they stay under 2 a second. */
public final class Polling {
    /** The longest time between rescue passes. It is below the silence that {@code grace.lua} takes for an outage. */
    public static final Duration RESCUE_EVERY = Duration.ofMillis(1_500);

    /** The longest time between two looks at an empty feed. */
    public static final Duration POLL_EVERY = Duration.ofSeconds(1);

    private static final Duration FIRST = Duration.ofMillis(10);

    private Duration next = FIRST;

    /** Starts the waits short again, since more jobs are likely soon. */
    public void foundJobs() {
        next = FIRST;
    }

    /**
     * Returns how long to wait after a look that left the feed empty.
     *
     * @param watched whether a new job will cause a wake-up, so that the poll is only a fallback
     */
    public Duration after(Optional<Duration> nextJobIn, boolean watched) {
        Duration poll = watched ? POLL_EVERY : next;
        next = Durations.min(next.multipliedBy(2), POLL_EVERY);
        return Durations.min(poll, nextJobIn.orElse(poll));
    }

    /** Returns how long to wait after a rescue pass. */
    public static Duration after(Feed.Rescue rescue) {
        return Durations.min(rescue.again().orElse(RESCUE_EVERY), RESCUE_EVERY);
    }
}
