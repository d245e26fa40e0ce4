package dev.holdfast.testsupport;

/** What a client sees of its connection once a fault has struck it. */
public enum Aftermath {
    /** The connection closes, so the client knows at once. */
    CUT,
    /** The connection stays open and carries nothing more, so only a timeout tells the client. */
    SILENCE
}
