package dev.holdfast;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The answer to an enqueue: the job's id, and what happened. */
public final class Enqueued {

    /** What an enqueue did. Only a job with a {@linkplain JobOptions#uniqueKey(String) unique key} is kept out. */
    public enum Outcome {
        /** A new job was stored. */
        ADDED,
        /** Another job holds the unique key and was left as it is. The id is that job's. */
        KEPT,
        /** A waiting job holds the unique key and was updated. The id is that job's. */
        REPLACED,
        /**
         * The job waits for a transaction to commit, and has no id yet. Only a queue or topic that takes part in
         * transactions says this, such as one that Spring injects.
         */
        DEFERRED
    }

    private static final Enqueued DEFERRED = new Enqueued("", Outcome.DEFERRED);

    private final String id;
    private final Outcome outcome;

    /** Creates a result. */
    public Enqueued(String id, Outcome outcome) {
        this.id = id;
        this.outcome = outcome;
    }

    /** Returns the result for a job that waits for a transaction to commit. */
    public static Enqueued deferred() {
        return DEFERRED;
    }

    /**
     * Returns the id of the job, or of the stream entry.
     *
     * @throws IllegalStateException if the outcome is {@link Outcome#DEFERRED}
     */
    public String id() {
        if (outcome == Outcome.DEFERRED) {
            throw new IllegalStateException("The job has no id, since it waits for the transaction to commit. Enqueue"
                    + " it outside the transaction if you need one.");
        }
        return id;
    }

    /** Returns what happened. */
    public Outcome outcome() {
        return outcome;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Enqueued that && id.equals(that.id) && outcome == that.outcome;
    }

    @Override
    public int hashCode() {
        return Objects.hash(id, outcome);
    }

    @Override
    public String toString() {
        return outcome == Outcome.DEFERRED ? outcome.name() : id + " " + outcome;
    }
}
