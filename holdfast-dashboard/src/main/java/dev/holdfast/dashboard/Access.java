package dev.holdfast.dashboard;

/** What the sender of a request may do. */
public enum Access {
    /**
     * Nothing. A dashboard with a token asks for it. Any other answers 403 if the request has a principal, and
     * otherwise 401 with a challenge for HTTP Basic.
     */
    NONE,
    /** Look at everything. */
    READ,
    /** Also retry, purge, cancel, pause and so on, unless the dashboard is read-only. */
    WRITE
}
