package dev.holdfast.admin;

/** Whether a worker is doing its work, and if not, why. */
public final class Health {

    /** What state a worker is in. */
    public enum Status {
        /** It is working, or waiting for work. */
        UP,
        /** Redis refuses or does not answer its calls for some source. It keeps trying, and a restart will not help. */
        CUT_OFF,
        /**
         * One of its own threads has stopped, as when a listener never returns, or too many handlers ignore
         * interruption. Restart the process.
         */
        STUCK,
        /** It has been closed, or is finishing its last jobs. */
        CLOSED
    }

    private final Status status;
    private final String detail;

    /** Creates a result. */
    public Health(Status status, String detail) {
        this.status = status;
        this.detail = detail;
    }

    /** Returns whether the status is {@link Status#UP}. */
    public boolean isUp() {
        return status == Status.UP;
    }

    /** Returns the status. */
    public Status status() {
        return status;
    }

    /** Returns the reason for the status, in words for an operator. */
    public String detail() {
        return detail;
    }

    @Override
    public String toString() {
        return status + ": " + detail;
    }
}
