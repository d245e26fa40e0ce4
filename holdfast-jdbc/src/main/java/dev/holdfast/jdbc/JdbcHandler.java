package dev.holdfast.jdbc;

import dev.holdfast.Job;
import java.sql.Connection;

/**
 * A handler whose work is one database transaction. See {@link Inbox}.
 *
 * @param <T> the type of the payloads
 */
@FunctionalInterface
public interface JdbcHandler<T> {

    /**
     * Does the job's work. Returning commits it, and throwing rolls it back and fails the job as in any handler.
     *
     * @param connection refuses to commit or roll back, other than to a savepoint; closing it does nothing
     */
    void handle(Job<T> job, Connection connection) throws Exception;
}
