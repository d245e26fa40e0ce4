package dev.holdfast.spring.internal.inject;

import dev.holdfast.jdbc.Outbox;
import java.sql.Connection;
import java.sql.SQLException;

/** The outbox, as far as injected handles need it. They work without Spring's JDBC library. */
public interface TransactionalOutbox {
    /** The way out that every refusal offers. */
    String OPT_OUT = "set holdfast.outbox.enabled=false, and accept that a job is lost if Redis is down or the process"
            + " dies just after the commit.";

    /** Inserts some jobs or entries. */
    interface Rows {
        void insert(Outbox outbox, Connection connection) throws SQLException;
    }

    /** Returns the error for an enqueue in a writing transaction that the outbox cannot join. */
    static IllegalStateException refusal(String reason) {
        return new IllegalStateException(
                "Nothing was enqueued, since the outbox cannot join this transaction: " + reason + ". Enqueue in a"
                        + " transaction on the outbox's database, or outside any transaction. Or " + OPT_OUT);
    }

    /**
     * Writes rows if this thread is in a writing transaction, or in a callback of one that has ended.
     *
     * @return false if nothing was written, and the jobs are to go to Redis
     * @throws IllegalStateException in a writing transaction that the outbox cannot join
     */
    boolean write(Rows rows);
}
