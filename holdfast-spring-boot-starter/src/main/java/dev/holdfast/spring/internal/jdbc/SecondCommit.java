package dev.holdfast.spring.internal.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import org.springframework.core.Ordered;
import org.springframework.transaction.support.TransactionSynchronization;

/** A transaction for rows that are written after Spring's has ended. Closing restores the connection's auto-commit. */
final class SecondCommit implements AutoCloseable {
    private final Connection connection;
    private final boolean autoCommitted;

    SecondCommit(Connection connection) throws SQLException {
        this.connection = connection;
        this.autoCommitted = connection.getAutoCommit();
        if (autoCommitted) {
            connection.setAutoCommit(false);
        }
    }

    void allowWrites() throws SQLException {
        connection.commit(); // A query of the callback has begun a transaction, in which the mode cannot change.
        connection.setReadOnly(false);
    }

    @Override
    public void close() throws SQLException {
        if (autoCommitted) {
            connection.setAutoCommit(true);
        }
    }

    /**
     * Returns what ends this transaction together with a {@code @Transactional} method that a callback has called.
     * Such a method joins the transaction that has ended, so Spring neither commits nor rolls back for it, and reports
     * either outcome as unknown. Only a rollback calls {@code beforeCompletion} and then skips {@code afterCommit}.
     */
    TransactionSynchronization endingWithMethod(Runnable afterCommit) {
        return new TransactionSynchronization() {
            private boolean failed;

            @Override
            public int getOrder() {
                return Ordered.HIGHEST_PRECEDENCE;
            }

            @Override
            public void beforeCompletion() {
                failed = true;
            }

            @Override
            public void afterCommit() {
                failed = false;
            }

            @Override
            public void afterCompletion(int status) {
                try (SecondCommit.this) {
                    if (connection.getAutoCommit()) {
                        return; // An earlier write of the same method has ended the transaction for both.
                    }
                    if (failed) {
                        connection.rollback();
                    } else {
                        connection.commit();
                        afterCommit.run();
                    }
                } catch (SQLException e) {
                    throw SpringOutbox.failure(e);
                }
            }
        };
    }
}
