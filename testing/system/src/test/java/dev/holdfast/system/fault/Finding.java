package dev.holdfast.system.fault;

/** One broken promise. */
public record Finding(Kind kind, String source, String detail) {
    /** The promises that are checked once a schedule has been played. */
    public enum Kind {
        /** An accepted task was never finished. */
        LOST,
        /** A task ran although its producer was told that it was not stored. */
        UNINVITED,
        /** A task ran again, and no fault accounts for it. */
        UNEXPLAINED_REPEAT,
        /** Redis accepted the completion of a run although the task had, or later got, another owner. */
        STALE_SETTLE,
        /** A task ran before, or beside, an earlier one with its order key. */
        OUT_OF_ORDER,
        /** More tasks were claimed or running than a limit allows. */
        OVER_LIMIT,
        /** A task was claimed after it had expired or been cancelled. */
        TOO_LATE,
        /** What Redis holds is inconsistent, or disagrees with the ledger. */
        AUDIT
    }
}
