package dev.holdfast.dashboard.internal.read;

import org.jspecify.annotations.Nullable;

/**
 * How far a retry or a purge of many dead letters has come.
 *
 * @param cause null if it takes every cause
 * @param search null if it is not limited to one
 * @param rate null for as fast as possible
 */
public record SweepStatus(
        boolean retry,
        @Nullable String cause,
        @Nullable String search,
        long total,
        @Nullable Integer rate,
        State state,
        long done,
        @Nullable String error) {

    public enum State {
        RUNNING,
        DONE,
        STOPPED,
        FAILED
    }

    public SweepStatus at(State state, long done, @Nullable String error) {
        return new SweepStatus(retry, cause, search, total, rate, state, done, error);
    }

    public String headline() {
        String letters = Formats.count(done, "dead letter");
        return switch (state) {
            case RUNNING -> retry ? "Retrying" : "Purging";
            case DONE -> (retry ? "Retried " : "Purged ") + letters;
            case STOPPED, FAILED -> Formats.label(state) + " after " + (retry ? "retrying " : "purging ") + letters;
        };
    }
}
