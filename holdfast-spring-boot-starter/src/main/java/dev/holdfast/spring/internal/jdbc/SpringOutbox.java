package dev.holdfast.spring.internal.jdbc;

import dev.holdfast.JobOptions;
import dev.holdfast.JobQueue;
import dev.holdfast.Topic;
import dev.holdfast.jdbc.Outbox;
import dev.holdfast.jdbc.Relay;
import dev.holdfast.spring.internal.inject.TransactionalOutbox;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import javax.sql.DataSource;
import org.springframework.core.Ordered;
import org.springframework.jdbc.UncategorizedSQLException;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Writes to the outbox on the connection of Spring's transaction, and wakes the relay after the commit. */
final class SpringOutbox implements TransactionalOutbox {
    /** The order key of every entry. An injected topic can pass none, and keeps its order without the outbox. */
    private static final String WHOLE_TOPIC = "all";

    private interface Write {
        void on(Connection connection) throws SQLException;
    }

    private final Outbox outbox;
    private final Relay relay;
    private final DataSource dataSource;
    private final TransactionProbe probe;

    SpringOutbox(Outbox outbox, Relay relay, DataSource dataSource) {
        this.outbox = outbox;
        this.relay = relay;
        this.dataSource = dataSource;
        this.probe = new TransactionProbe(dataSource);
    }

    @Override
    public boolean joinsTransaction() {
        return !TransactionSynchronizationManager.isCurrentTransactionReadOnly() && probe.isInTransaction();
    }

    @Override
    public <T> void enqueue(JobQueue<T> queue, List<T> payloads, Function<? super T, JobOptions> options) {
        write(connection -> outbox.enqueueAll(connection, queue, payloads, options));
    }

    @Override
    public <T> void publish(Topic<T> topic, List<T> payloads) {
        write(connection -> outbox.publishAll(connection, topic, payloads, WHOLE_TOPIC));
    }

    private void write(Write write) {
        Connection connection = DataSourceUtils.getConnection(dataSource);
        try {
            write.on(connection);
            TransactionSynchronizationManager.registerSynchronization(new Written(connection));
        } catch (SQLException e) {
            throw failure(e);
        } finally {
            DataSourceUtils.releaseConnection(connection, dataSource);
        }
    }

    private static UncategorizedSQLException failure(SQLException cause) {
        return new UncategorizedSQLException("Writing to Holdfast's outbox", null, cause);
    }

    /** Follows one write to the end of its transaction. */
    private final class Written implements TransactionSynchronization {
        private final Connection connection;
        private boolean heardOfCommit;

        Written(Connection connection) {
            this.connection = connection;
        }

        /** It comes first, so that no other callback can throw and keep it from being called. */
        @Override
        public int getOrder() {
            return Ordered.HIGHEST_PRECEDENCE;
        }

        @Override
        public void afterCommit() {
            heardOfCommit = true;
        }

        /**
         * Spring does not commit a write that follows its commit on the same connection. One from an {@code
         * afterCommit} callback hears only of the completion. One from a later callback, in a {@code @Transactional}
         * that has joined the finished transaction, hears of a commit and then of an unknown outcome.
         */
        @Override
        public void afterCompletion(int status) {
            boolean completed = status == STATUS_COMMITTED;
            if (!completed && !heardOfCommit) {
                return;
            }
            try {
                if (!completed || !heardOfCommit) {
                    connection.commit();
                }
            } catch (SQLException e) {
                throw failure(e);
            }
            relay.wake();
        }
    }
}
