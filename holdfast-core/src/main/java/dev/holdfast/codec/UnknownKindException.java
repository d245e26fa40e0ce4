package dev.holdfast.codec;

import org.jspecify.annotations.Nullable;

/**
 * Thrown by a codec for a payload that another version of the program could read. The job is put off with no attempt
 * spent, so that a gradual rollout kills no jobs. If no worker has read it after a day, it goes to the dead letters.
 */
public final class UnknownKindException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Creates an exception that says what is unknown. */
    public UnknownKindException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
