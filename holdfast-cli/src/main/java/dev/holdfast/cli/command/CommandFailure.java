package dev.holdfast.cli.command;

/** A command could not do its work, for a reason that the message gives in full. The exit status is 1. */
public final class CommandFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Creates a failure. */
    public CommandFailure(String message) {
        super(message);
    }

    /** Creates a failure with a cause, which is not shown. */
    public CommandFailure(String message, Throwable cause) {
        super(message, cause);
    }
}
