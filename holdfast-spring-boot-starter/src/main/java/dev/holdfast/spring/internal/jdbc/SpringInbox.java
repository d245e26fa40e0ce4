package dev.holdfast.spring.internal.jdbc;

import dev.holdfast.Handler;
import dev.holdfast.Job;
import dev.holdfast.jdbc.Inbox;
import dev.holdfast.spring.internal.handler.TransactionalInbox;
import java.sql.SQLException;
import java.util.concurrent.CancellationException;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.DefaultTransactionDefinition;

/** Runs handlers in a transaction of Spring's, which their own {@code @Transactional} joins, and records their jobs. */
final class SpringInbox implements TransactionalInbox {
    private final Inbox inbox;
    private final DataSource dataSource;
    private final PlatformTransactionManager transactions;

    SpringInbox(Inbox inbox, DataSource dataSource, PlatformTransactionManager transactions) {
        this.inbox = inbox;
        this.dataSource = dataSource;
        this.transactions = transactions;
    }

    @Override
    public <T> Handler<T> once(String effect, Handler<T> handler) {
        return job -> {
            // Under the test kit, the test's own transaction may be in progress on this thread.
            TransactionStatus transaction = transactions.getTransaction(
                    new DefaultTransactionDefinition(TransactionDefinition.PROPAGATION_REQUIRES_NEW));
            try {
                run(effect, job, handler);
            } catch (Exception | Error e) {
                rollBack(transaction, e);
                throw e;
            }
            transactions.commit(transaction);
            inbox.pruneIfDue();
        };
    }

    private <T> void run(String effect, Job<T> job, Handler<T> handler) throws Exception {
        if (!inbox.record(DataSourceUtils.getConnection(dataSource), effect, job.idempotencyKey())) {
            job.markDuplicate();
            return;
        }
        handler.handle(job);
        if (job.isCancelled()) {
            // The handler may have returned early, with its work half done.
            throw new CancellationException("The run was cancelled, so its changes were rolled back.");
        }
        // A handler that swallows an error may have lost the transaction, and a driver can still report a commit.
        if (inbox.record(DataSourceUtils.getConnection(dataSource), effect, job.idempotencyKey())) {
            throw new SQLException("The transaction was rolled back under the handler, which went on. Let errors such"
                    + " as deadlocks leave the handler, so that the job is retried.");
        }
    }

    private void rollBack(TransactionStatus transaction, Throwable cause) {
        try {
            transactions.rollback(transaction);
        } catch (RuntimeException e) {
            cause.addSuppressed(e);
        }
    }
}
