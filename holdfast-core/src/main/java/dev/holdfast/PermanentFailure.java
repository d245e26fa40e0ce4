package dev.holdfast;

import org.jspecify.annotations.Nullable;

/** Thrown by a handler to send its job straight to the dead letters, since no retry could help. */
public class PermanentFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Creates a failure whose message is kept with the dead letter. */
    public PermanentFailure(String message) {
        super(message);
    }

    /** Creates a failure whose message and cause are kept with the dead letter. */
    public PermanentFailure(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
