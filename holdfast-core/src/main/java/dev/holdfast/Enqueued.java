package dev.holdfast;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The answer to an enqueue: the job's id, and what happened. */
public final class Enqueued {

    /** What an enqueue did. Only a job with a {@linkplain JobOptions#uniqueKey(String) unique key} is not added. */
    public enum Outcome {
        /** A new job was stored. */
        ADDED,
        /** Another job holds the unique key and was left as it is. The id is that job's. */
        KEPT,
        /** A waiting job holds the unique key and was updated. The id is that job's. */
        REPLACED
    }

    private final String id;
    private final Outcome outcome;

    /** Creates a result. */
    public Enqueued(String id, Outcome outcome) {
        this.id = id;
        this.outcome = outcome;
    }

    /** Returns the id of the job, or of the stream entry. */
    public String id() {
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
        return id + " " + outcome;
    }
}
