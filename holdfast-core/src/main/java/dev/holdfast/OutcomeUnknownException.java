package dev.holdfast;

import org.jspecify.annotations.Nullable;

/**
 * A call was sent, but no answer came in time. It took effect once or not at all. To enqueue again without the risk of
 * a second job, use a {@linkplain JobOptions#uniqueKey(String) unique key}.
 */
public final class OutcomeUnknownException extends HoldfastException {
    private static final long serialVersionUID = 1L;

    /** Creates an exception. */
    public OutcomeUnknownException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
