package dev.holdfast.server;

/** A {@link LocalServer} could not be found, started or controlled. The message is written to be shown to a user. */
public final class LocalServerException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    LocalServerException(String message) {
        super(message);
    }

    LocalServerException(String message, Throwable cause) {
        super(message, cause);
    }
}
