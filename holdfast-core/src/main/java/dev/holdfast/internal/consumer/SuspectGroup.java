package dev.holdfast.internal.consumer;

import dev.holdfast.internal.util.Json;

/**
 * The suspects that one holder runs together, with nothing else. It may take several calls to gather them, to several
 * feeds. {@code lib/halving.lua} decides which may join.
 *
 * @param size the most jobs that it may have. A crash halves this for each of them, and blames the job if it is 1
 * @param held how many it has been given so far
 */
public record SuspectGroup(int size, int held) {

    /** Returns an empty group for a holder that knows of so many suspects, and has room for so many jobs. */
    public static SuspectGroup of(long waiting, long room) {
        return new SuspectGroup((int) Math.min(Math.min(waiting, room), Integer.MAX_VALUE), 0);
    }

    /** Returns how many more may join. */
    public int room() {
        return size - held;
    }

    /** Returns the group as it is after the answer to a call that asked for it. */
    public SuspectGroup after(Feed.Batch batch) {
        return batch.deliveries().isEmpty()
                ? this
                : new SuspectGroup(batch.groupSize(), held + batch.deliveries().size());
    }

    public Json toJson() {
        return new Json().put("size", size).put("held", held);
    }
}
