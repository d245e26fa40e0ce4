package dev.holdfast;

/** A queue is at its {@linkplain QueueOptions#maxLength(long) maxLength}. The job was not stored. */
public final class QueueFullException extends HoldfastException {
    private static final long serialVersionUID = 1L;

    /** Creates an exception. */
    public QueueFullException(String message) {
        super(message);
    }
}
