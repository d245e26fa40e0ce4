package dev.holdfast.internal.codec;

/** Carries the breach of one of this package's rules out through Jackson, which adds the path. It quotes no data. */
final class UnfitException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    private final boolean otherRelease;

    UnfitException(String message) {
        this(message, false);
    }

    UnfitException(String message, boolean otherRelease) {
        super(message);
        this.otherRelease = otherRelease;
    }

    /** Returns whether another release of the application may well read the payload. */
    boolean isForOtherRelease() {
        return otherRelease;
    }
}
