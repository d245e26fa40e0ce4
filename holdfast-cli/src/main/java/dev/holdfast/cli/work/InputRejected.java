package dev.holdfast.cli.work;

import dev.holdfast.PermanentFailure;

/** The program said that no retry could help. It has no stack trace, which would say nothing of the program. */
final class InputRejected extends PermanentFailure {
    private static final long serialVersionUID = 1L;

    InputRejected(String message) {
        super(message);
        setStackTrace(new StackTraceElement[0]);
    }
}
