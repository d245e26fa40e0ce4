package dev.holdfast.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;

/** The inbox's statements, on one connection. */
final class InboxTable {
    static final String KIND = "inbox";
    static final int PRUNE_STEP = 1_000;

    private static final String BY_KEY = " WHERE effect = ? AND job_key = ?";

    private final Table table;

    InboxTable(Connection connection, String name) throws SQLException {
        this.table = Table.on(connection, KIND, name);
    }

    /** Returns false if the record exists. Of two transactions that add the same one, the second waits for the first. */
    boolean add(String effect, String key, Duration keepFor) throws SQLException {
        return table.sql("INSERT INTO " + table.name() + " (effect, job_key, expires_at)")
                .add(" VALUES (?, ?, " + table.dialect().later() + ")", effect, key, keepFor.toMillis())
                .insertUnlessPresent();
    }

    /**
     * Commits, unless the transaction that added the record has been lost. That happens when a handler swallows an error
     * that ended it, and a driver then reports success for a commit that keeps nothing, or only the later changes.
     */
    void commitWithRecord(Transaction transaction, String effect, String key) throws SQLException {
        if (table.dialect() == Dialect.POSTGRESQL) {
            // Any query fails in an aborted transaction, and this one shares the commit's round trip.
            try (Statement statement = table.connection().createStatement()) {
                statement.execute("SELECT 1; COMMIT");
            }
        } else if (table.sql("SELECT 1 FROM " + table.name() + BY_KEY, effect, key)
                .query(row -> true)
                .isEmpty()) {
            throw new SQLException("The transaction was rolled back under the handler, which went on. Let errors such"
                    + " as deadlocks leave the handler, so that the job is retried.");
        }
        transaction.commit();
    }

    /** Deletes a bounded number of expired records, passing over those that another pruner has, and counts them. */
    int prune() throws SQLException {
        String expired = "SELECT effect, job_key FROM %s WHERE expires_at < %s ORDER BY expires_at LIMIT %d"
                        .formatted(table.name(), table.dialect().now(), PRUNE_STEP)
                + " FOR UPDATE SKIP LOCKED";
        List<List<Object>> keys = table.sql(expired).query(row -> List.of(row.getObject(1), row.getObject(2)));
        if (!keys.isEmpty()) {
            table.sql("DELETE FROM " + table.name() + BY_KEY).updateEach(keys);
        }
        return keys.size();
    }
}
