package dev.holdfast.internal.worker;

import dev.holdfast.internal.util.Durations;
import dev.holdfast.internal.util.Ticks;
import java.time.Duration;

/**
 * Makes room for a job that is suspected of killing workers, and so must run with nothing else. The worker stops
 * claiming until it is empty. If a long job keeps that from happening, it goes back to work for a while, and then tries
 * again for twice as long.
 */
final class Isolation {
    private static final Duration FIRST_PATIENCE = Duration.ofSeconds(5);
    private static final Duration LONGEST_PATIENCE = Duration.ofDays(1);

    private Duration patience = FIRST_PATIENCE;
    private long emptyingUntil = Ticks.NEVER;
    private long workingUntil;
    private boolean alone;

    /** Notes that the next job to be claimed may be a suspect, so that nothing may join it. */
    void begin() {
        alone = true;
        patience = FIRST_PATIENCE;
        emptyingUntil = Ticks.NEVER;
    }

    void end() {
        alone = false;
    }

    /** Returns whether ordinary claims must wait. */
    boolean holdsClaims(boolean suspectsWaiting, long now) {
        if (alone) {
            return true;
        }
        if (!suspectsWaiting || now < workingUntil) {
            emptyingUntil = Ticks.NEVER;
            return false;
        }
        if (emptyingUntil == Ticks.NEVER) {
            emptyingUntil = Ticks.after(patience);
        } else if (now >= emptyingUntil) {
            workingUntil = Ticks.after(patience.multipliedBy(4));
            patience = Durations.min(patience.multipliedBy(2), LONGEST_PATIENCE);
            return false;
        }
        return true;
    }

    boolean isAlone() {
        return alone;
    }
}
