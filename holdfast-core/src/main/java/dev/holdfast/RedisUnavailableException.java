package dev.holdfast;

import org.jspecify.annotations.Nullable;

/** Redis could not be reached, or was not ready, in time. The call changed nothing and can be made again. */
public final class RedisUnavailableException extends HoldfastException {
    private static final long serialVersionUID = 1L;

    /** Creates an exception. */
    public RedisUnavailableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
