package dev.holdfast.cli.command;

/** Checks of how arguments combine. Each throws an {@link IllegalArgumentException}, which means exit status 2. */
public final class Usage {
    private Usage() {}

    /** Refuses the command line unless {@code ok}. */
    public static void check(boolean ok, String problem) {
        if (!ok) {
            throw new IllegalArgumentException(problem);
        }
    }

    /** Refuses an option that is given without the one that it refines. */
    public static void needs(String option, boolean given, String other, boolean otherGiven) {
        check(!given || otherGiven, "%s needs %s. Add that, or drop %s.".formatted(option, other, option));
    }

    /** Refuses two options that are given together. */
    public static void excludes(String option, boolean given, String other, boolean otherGiven) {
        check(!given || !otherGiven, "%s cannot be combined with %s. Drop one.".formatted(option, other));
    }

    /** Refuses a count below 1. */
    public static void positive(String option, long value) {
        check(value >= 1, option + " must be at least 1, but is " + value + ".");
    }
}
