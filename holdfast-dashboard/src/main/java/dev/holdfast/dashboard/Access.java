package dev.holdfast.dashboard;

/** What the sender of a request may do. */
public enum Access {
    /** Nothing. The answer is 401, with a challenge for HTTP Basic unless the dashboard has a token. */
    NONE,
    /** Look at everything. */
    READ,
    /** Also retry, purge, cancel, pause and so on, unless the dashboard is read-only. */
    WRITE
}
