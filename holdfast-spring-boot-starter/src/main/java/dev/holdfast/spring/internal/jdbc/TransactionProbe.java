package dev.holdfast.spring.internal.jdbc;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import javax.sql.DataSource;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Tells whether Spring will commit what is written to a data source now. A transaction on another resource also binds a
 * connection once a query has used one, but a row on that would commit by itself, or never. Only a transaction manager
 * may ask which of the two it is, so this is one. It begins no transaction.
 */
final class TransactionProbe extends DataSourceTransactionManager {
    private static final long serialVersionUID = 1L;

    TransactionProbe(DataSource dataSource) {
        super(dataSource);
    }

    boolean isInTransaction() {
        DataSource dataSource = requireNonNull(getDataSource());
        if (!(TransactionSynchronizationManager.getResource(dataSource) instanceof ConnectionHolder holder)) {
            return false;
        }
        // JPA lends its connection without marking it in any way, and turns auto-commit back on once it has committed.
        ConnectionCallback<Boolean> autoCommits = Connection::getAutoCommit;
        return holder.isSynchronizedWithTransaction()
                ? isExistingTransaction(doGetTransaction())
                : Boolean.FALSE.equals(new JdbcTemplate(dataSource).execute(autoCommits));
    }
}
