package dev.holdfast;

import org.jspecify.annotations.Nullable;

/**
 * A call failed. Unless this is an {@link OutcomeUnknownException} or a {@link BulkException}, the step that failed
 * changed nothing. The message names the cause, and never holds a password or a payload.
 */
public class HoldfastException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Creates an exception with no cause. */
    public HoldfastException(String message) {
        super(message);
    }

    /** Creates an exception with a cause. */
    public HoldfastException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
