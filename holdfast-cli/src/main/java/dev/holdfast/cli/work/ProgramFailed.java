package dev.holdfast.cli.work;

/** The program failed, and may do better next time. It has no stack trace, which would say nothing of the program. */
final class ProgramFailed extends RuntimeException {
    private static final long serialVersionUID = 1L;

    ProgramFailed(String message) {
        super(message, null, false, false);
    }
}
