package dev.holdfast.system.rig;

/** What a producer was told about a task. */
public enum Answer {
    /** It must run. */
    ACCEPTED,
    /** It may run or not. */
    UNKNOWN,
    /** It must not run. */
    REFUSED
}
