package dev.holdfast.spring.internal.jdbc;

import dev.holdfast.jdbc.Backlog;
import dev.holdfast.jdbc.Outbox;
import dev.holdfast.jdbc.Relay;
import dev.holdfast.spring.internal.inject.ListenerCalls;
import dev.holdfast.spring.internal.inject.TransactionalOutbox;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.Ordered;
import org.springframework.jdbc.UncategorizedSQLException;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Writes to the outbox on the connection of Spring's transaction, and wakes its relay after the commit. */
final class SpringOutbox implements TransactionalOutbox, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SpringOutbox.class);

    /** How long closing waits for a backlog that does not shrink, as when Redis is down. */
    private static final Duration WAIT_AT_CLOSE = Duration.ofSeconds(5);

    private static final Duration LOOK_EVERY = Duration.ofMillis(50);

    private final Outbox outbox;
    private final DataSource dataSource;
    private final TransactionProbe probe;
    private final PrimaryTransactions transactions;
    private final Relay relay;

    /** The database that the relay reads, if the data source can lead to others. A row there would never be moved. */
    private final @Nullable String relayUrl;

    private volatile @Nullable Instant lastCommit;

    /** Starts a relay. */
    SpringOutbox(Outbox outbox, PrimaryDatabase database) throws SQLException {
        this.outbox = outbox;
        this.dataSource = database.dataSource();
        this.probe = new TransactionProbe(dataSource);
        this.transactions = new PrimaryTransactions(database);
        this.relayUrl = dataSource.isWrapperFor(AbstractRoutingDataSource.class) ? urlOf(dataSource) : null;
        this.relay = outbox.startRelay();
    }

    private static String urlOf(DataSource dataSource) throws SQLException {
        try (Connection connection = dataSource.getConnection()) {
            return connection.getMetaData().getURL();
        }
    }

    Outbox outbox() {
        return outbox;
    }

    Relay relay() {
        return relay;
    }

    private void committed() {
        lastCommit = Instant.now();
        relay.wake();
    }

    /** A program that ends just after a commit may have the table's only relay, so that gets time to move the rows. */
    @Override
    public void close() throws SQLException, InterruptedException {
        try (relay) {
            long fewest = Long.MAX_VALUE;
            Instant giveUpAt = Instant.MAX;
            for (long left = rowsLeft(); left > 0 && Instant.now().isBefore(giveUpAt); left = rowsLeft()) {
                if (left < fewest) {
                    fewest = left;
                    giveUpAt = Instant.now().plus(WAIT_AT_CLOSE);
                }
                Thread.sleep(LOOK_EVERY.toMillis());
            }
        }
    }

    /** Returns 0 if all the rows that wait are clearly newer than this process's, and so have a relay of their own. */
    private long rowsLeft() throws SQLException {
        if (lastCommit == null) {
            return 0;
        }
        Duration ownAge = Duration.between(lastCommit, Instant.now()).minus(LOOK_EVERY);
        Backlog backlog = outbox.backlog();
        return backlog.oldestAge().compareTo(ownAge) < 0 ? 0 : backlog.size() - backlog.failing();
    }

    @Override
    public boolean write(Rows rows) {
        PrimaryTransactions.State primary = transactions.current();
        boolean actual = TransactionSynchronizationManager.isActualTransactionActive();
        boolean joins = actual
                && TransactionSynchronizationManager.isSynchronizationActive()
                && !(primary != null && primary.hasEnded() && primary.isInnermost());
        try {
            if (primary != null && primary.hasEnded()) {
                return writeAfter(primary, joins, rows);
            }
            return joins ? writeIn(primary, rows) : (actual || ListenerCalls.inProgress()) && writeApart(rows);
        } catch (SQLException e) {
            if (joins) {
                throw failure(e);
            }
            // Spring only logs what a listener throws, so the job would be lost.
            LOG.warn("A callback cannot write to the outbox, so its jobs go to Redis. SQL state: {}", e.getSQLState());
            return false;
        }
    }

    private boolean writeIn(PrimaryTransactions.@Nullable State primary, Rows rows) throws SQLException {
        if (TransactionSynchronizationManager.isCurrentTransactionReadOnly()) {
            return false;
        }
        if (primary == null ? !probe.isInTransaction() : !primary.isInnermost()) {
            throw TransactionalOutbox.refusal("it is not on the DataSource of the primary transaction manager");
        }
        Connection connection = DataSourceUtils.getConnection(dataSource);
        try {
            writeJoined(connection, rows);
        } finally {
            DataSourceUtils.releaseConnection(connection, dataSource);
        }
        if (primary == null) {
            TransactionSynchronizationManager.registerSynchronization(new Written(connection));
        } else {
            primary.atCommit(this::committed);
        }
        return true;
    }

    /**
     * Writes from a callback of the primary manager, on the connection that its transaction still holds. To wait for a
     * second one would hang once every connection of the pool was held by such a callback.
     */
    private boolean writeAfter(PrimaryTransactions.State primary, boolean inMethod, Rows rows) throws SQLException {
        Connection connection = DataSourceUtils.getConnection(dataSource);
        try {
            if (!inMethod) {
                return writeAndCommit(connection, primary.isReadOnly(), rows);
            }
            if (TransactionSynchronizationManager.getResource(dataSource) instanceof ConnectionHolder holder) {
                holder.resetRollbackOnly(); // The mark of the transaction that has ended would fail the method too.
            }
            SecondCommit second = new SecondCommit(connection);
            TransactionSynchronizationManager.registerSynchronization(second.endingWithMethod(this::committed));
            if (primary.isReadOnly() && connection.isReadOnly()) {
                second.allowWrites();
            }
            writeJoined(connection, rows);
            return true;
        } finally {
            DataSourceUtils.releaseConnection(connection, dataSource);
        }
    }

    /** Writes from a listener that has no connection to reuse: one on another thread, or of another manager. */
    private boolean writeApart(Rows rows) throws SQLException {
        try (Connection connection = dataSource.getConnection()) {
            return writeAndCommit(connection, false, rows);
        }
    }

    private void writeJoined(Connection connection, Rows rows) throws SQLException {
        if (isRoutedElsewhere(connection)) {
            throw TransactionalOutbox.refusal(
                    "its DataSource has routed it to a database that the relay does not read");
        }
        rows.insert(outbox, connection);
    }

    private boolean writeAndCommit(Connection connection, boolean readOnly, Rows rows) throws SQLException {
        if (isRoutedElsewhere(connection)) {
            return false;
        }
        try (SecondCommit second = new SecondCommit(connection)) {
            try {
                if (readOnly) {
                    second.allowWrites();
                }
                rows.insert(outbox, connection);
            } catch (SQLException e) {
                connection.rollback();
                throw e;
            }
            connection.commit();
        }
        committed();
        return true;
    }

    private boolean isRoutedElsewhere(Connection connection) throws SQLException {
        return relayUrl != null && !relayUrl.equals(connection.getMetaData().getURL());
    }

    static UncategorizedSQLException failure(SQLException cause) {
        return new UncategorizedSQLException("Writing to Holdfast's outbox", null, cause);
    }

    /** Follows one write to the end of a transaction that a second manager has begun on the same data source. */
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
            committed();
        }
    }
}
