package dev.holdfast.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/** A borrowed connection. Closing rolls back what is not committed, and gives the connection back as it came. */
final class Transaction implements AutoCloseable {
    private static final int UNCHANGED = -1;

    private final Connection connection;
    private boolean autoCommitted;
    private int earlierIsolation = UNCHANGED;
    private boolean committed;

    private Transaction(Connection connection) {
        this.connection = connection;
    }

    /** Begins at the data source's own isolation level. */
    static Transaction begin(DataSource dataSource) throws SQLException {
        return begin(dataSource, false);
    }

    /**
     * Begins so that each statement sees all that has been committed. At a stricter level, MySQL would also lock the
     * gaps between rows, and so hold up the application's inserts.
     */
    static Transaction readCommitted(DataSource dataSource) throws SQLException {
        return begin(dataSource, true);
    }

    private static Transaction begin(DataSource dataSource, boolean readCommitted) throws SQLException {
        Transaction transaction = new Transaction(dataSource.getConnection());
        try {
            transaction.prepare(readCommitted);
            return transaction;
        } catch (SQLException | RuntimeException e) {
            try (transaction) {
                throw e;
            }
        }
    }

    private void prepare(boolean readCommitted) throws SQLException {
        if (readCommitted) {
            int isolation = connection.getTransactionIsolation();
            if (isolation != Connection.TRANSACTION_READ_COMMITTED) {
                connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
                earlierIsolation = isolation;
            }
        }
        autoCommitted = connection.getAutoCommit();
        if (autoCommitted) {
            connection.setAutoCommit(false);
        }
    }

    Connection connection() {
        return connection;
    }

    /** Commits. Nothing may be run after it. */
    void commit() throws SQLException {
        connection.commit();
        committed = true;
    }

    @Override
    public void close() throws SQLException {
        try (connection) {
            // If this fails, auto-commit must stay off, since turning it on commits.
            if (!committed) {
                connection.rollback();
            }
            if (autoCommitted) {
                connection.setAutoCommit(true);
            }
            if (earlierIsolation != UNCHANGED) {
                connection.setTransactionIsolation(earlierIsolation);
            }
        }
    }
}
