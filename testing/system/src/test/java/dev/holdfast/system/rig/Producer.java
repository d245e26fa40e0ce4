package dev.holdfast.system.rig;

import java.util.List;

/** Adds tasks to one kind of source, and notes each answer in the ledger. It is for one thread at a time. */
public interface Producer extends AutoCloseable {
    /** Offers each task once, whatever state the servers are in, and returns how many were accepted. */
    int offer(List<Task> tasks);

    @Override
    default void close() {}
}
