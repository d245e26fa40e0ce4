package dev.holdfast;

import dev.holdfast.internal.util.Limits;
import java.time.Duration;

/** Immutable settings for the workers that use one handle on a consumer group. */
public final class GroupOptions {

    /** For {@link #startAt(String)}: every entry that the stream holds. */
    public static final String BEGINNING = "0";

    /** For {@link #startAt(String)}: only entries added after the group is made. */
    public static final String NOW = "$";

    private static final GroupOptions DEFAULTS = new GroupOptions(BEGINNING, Duration.ofSeconds(60), 5_000, 25);

    private final String startAt;
    private final Duration foreignIdle;
    private final int recoveryRate;
    private final int maxDeliveries;

    private GroupOptions(String startAt, Duration foreignIdle, int recoveryRate, int maxDeliveries) {
        this.startAt = startAt;
        this.foreignIdle = foreignIdle;
        this.recoveryRate = recoveryRate;
        this.maxDeliveries = maxDeliveries;
    }

    /** Returns the default settings. */
    public static GroupOptions defaults() {
        return DEFAULTS;
    }

    /**
     * Sets where a new group starts. A group that exists keeps its position.
     *
     * @param position {@link #BEGINNING}, {@link #NOW}, or the id after which to start
     */
    public GroupOptions startAt(String position) {
        String checked = position.equals(NOW) ? NOW : Limits.entryId(position);
        return new GroupOptions(checked, foreignIdle, recoveryRate, maxDeliveries);
    }

    /** Returns where a new group starts; {@link #BEGINNING} unless set. */
    public String startAt() {
        return startAt;
    }

    /**
     * Sets how long an entry may be idle with a consumer of another program before it is taken over. Such consumers do
     * not renew their entries, so make it longer than their slowest run.
     */
    public GroupOptions foreignIdle(Duration idle) {
        return new GroupOptions(startAt, Limits.notNegative("foreignIdle", idle), recoveryRate, maxDeliveries);
    }

    /** Returns the idle time after which another program's entry is taken over; 60 seconds unless set. */
    public Duration foreignIdle() {
        return foreignIdle;
    }

    /** Sets how many idle entries may be recovered in a second, by all workers together. */
    public GroupOptions recoveryRate(int perSecond) {
        return new GroupOptions(startAt, foreignIdle, Limits.positive("recoveryRate", perSecond), maxDeliveries);
    }

    /** Returns how many entries may be recovered in a second; 5,000 unless set. */
    public int recoveryRate() {
        return recoveryRate;
    }

    /**
     * Quarantines an entry that is found idle with another program's consumer after this many deliveries, in place of
     * running it. The failures and crashes of Holdfast's own workers are limited by their {@link RetryPolicy}.
     */
    public GroupOptions maxDeliveries(int deliveries) {
        return new GroupOptions(startAt, foreignIdle, recoveryRate, Limits.positive("maxDeliveries", deliveries));
    }

    /** Returns the delivery count at which another program's idle entry is quarantined; 25 unless set. */
    public int maxDeliveries() {
        return maxDeliveries;
    }
}
