package dev.holdfast.system.rig;

import java.time.Instant;

/**
 * One line of the ledger.
 *
 * @param worker the number of the process that wrote it
 * @param source the position of the job's source among those of the {@link Setup}
 */
public record Event(Type type, int worker, int source, int task, int attempt, long fence, Instant at) {
    /** What has happened. The first two are about the process, and name no job. */
    public enum Type {
        READY,
        /** The worker has begun to close, and so claims no more. */
        CLOSING,
        STARTED,
        /** The handler has done its work and is about to return. */
        FINISHED,
        /** The handler is about to throw, as it was meant to. */
        FAILED,
        INTERRUPTED,
        /** Redis has accepted the completion, and the worker has heard so. */
        ACKNOWLEDGED,
        RETRYING,
        CANCELLED,
        RELEASED,
        LEASE_LOST
    }

    static Event parse(String line) {
        String[] words = line.split(" ", -1);
        return new Event(
                Type.valueOf(words[0]),
                Integer.parseInt(words[1]),
                Integer.parseInt(words[2]),
                Integer.parseInt(words[3]),
                Integer.parseInt(words[4]),
                Long.parseLong(words[5]),
                Instant.ofEpochMilli(Long.parseLong(words[6])));
    }

    String line() {
        return type + " " + worker + " " + source + " " + task + " " + attempt + " " + fence + " " + at.toEpochMilli()
                + "\n";
    }
}
