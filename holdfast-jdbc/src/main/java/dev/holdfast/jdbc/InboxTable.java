package dev.holdfast.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The inbox's statements, on one connection. */
final class InboxTable {
    static final String KIND = "inbox";
    static final int PRUNE_STEP = 1_000;

    private static final int FORMAT = 1;
    private static final String BY_KEY = " WHERE effect = ? AND job_key = ?";

    private final Table table;

    InboxTable(Connection connection, String name) throws SQLException {
        this.table = Table.on(connection, KIND, name);
    }

    /** Returns false if the record exists. Of two transactions that add the same one, the second waits for the first. */
    boolean add(String effect, String key, Duration keepFor) throws SQLException {
        boolean added = table.sql("INSERT INTO " + table.name() + " (format, effect, job_key, expires_at)")
                .add(" VALUES (" + FORMAT + ", ?, ?, " + table.dialect().later() + ")", effect, key, keepFor.toMillis())
                .insertUnlessPresent();
        if (!added) {
            checkFormat(effect, key);
        }
        return added;
    }

    /** A newer record may not mean that the effect has happened, and then skipping the job would lose it. */
    private void checkFormat(String effect, String key) throws SQLException {
        int format = formatOf(effect, key).orElse(FORMAT);
        if (format > FORMAT) {
            throw new SQLException(
                    "A record of the inbox '%s' is in format %d, but this version of Holdfast reads format %d. Upgrade it."
                            .formatted(table.name(), format, FORMAT));
        }
    }

    private Optional<Integer> formatOf(String effect, String key) throws SQLException {
        return table
                .sql("SELECT format FROM " + table.name() + BY_KEY, effect, key)
                .query(row -> row.getInt(1))
                .stream()
                .findFirst();
    }

    /**
     * Commits, unless the transaction that added the record has been lost. That happens when a handler swallows an error
     * that ended it, and a driver then reports success for a commit that keeps nothing, or only the later changes.
     */
    void commitWithRecord(Transaction transaction, String effect, String key) throws SQLException {
        if (table.dialect() == Dialect.POSTGRESQL) {
            // Any query fails in an aborted transaction, and this one shares the commit's round trip.
            try (PreparedStatement statement = table.connection().prepareStatement("SELECT 1; COMMIT")) {
                statement.execute();
            }
        } else if (formatOf(effect, key).isEmpty()) {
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
