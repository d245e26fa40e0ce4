package dev.holdfast.spring.internal.jdbc;

import dev.holdfast.Handler;
import dev.holdfast.Job;
import dev.holdfast.jdbc.Inbox;
import dev.holdfast.spring.internal.handler.TransactionalInbox;
import java.lang.reflect.Method;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.annotation.BeanFactoryAnnotationUtils;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.annotation.AnnotationTransactionAttributeSource;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.transaction.support.DefaultTransactionDefinition;
import org.springframework.util.StringUtils;

/** Runs handlers in a transaction of Spring's, which their own {@code @Transactional} joins, and records their jobs. */
final class SpringInbox implements TransactionalInbox {
    private static final Set<Integer> APART = Set.of(
            TransactionDefinition.PROPAGATION_REQUIRES_NEW,
            TransactionDefinition.PROPAGATION_NOT_SUPPORTED,
            TransactionDefinition.PROPAGATION_NEVER);

    private final Inbox inbox;
    private final DataSource dataSource;
    private final PlatformTransactionManager transactions;
    private final BeanFactory beans;

    SpringInbox(Inbox inbox, PrimaryDatabase database, BeanFactory beans) {
        if (database.manager() == null) {
            throw new IllegalStateException(
                    "The inbox needs a primary transaction manager. Add one, or mark one of several as @Primary.");
        }
        this.inbox = inbox;
        this.dataSource = database.dataSource();
        this.transactions = database.manager();
        this.beans = beans;
    }

    Inbox inbox() {
        return inbox;
    }

    @Override
    public UnaryOperator<Handler<Object>> once(String effect, Method method, Class<?> beanType) {
        // Under the test kit, the test's own transaction may be in progress on this thread.
        DefaultTransactionDefinition definition =
                new DefaultTransactionDefinition(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
        TransactionAttribute own =
                new AnnotationTransactionAttributeSource(false).getTransactionAttribute(method, beanType);
        if (own != null) {
            if (APART.contains(own.getPropagationBehavior()) || !isOurs(own.getQualifier())) {
                throw new IllegalArgumentException("Its @Transactional does not join the transaction that once begins"
                        + " on the primary manager, so its changes could happen twice. Remove its propagation or its"
                        + " manager.");
            }
            // Spring ignores these on a method that joins.
            definition.setIsolationLevel(own.getIsolationLevel());
            definition.setTimeout(own.getTimeout());
        }
        return handler -> job -> runInTransaction(definition, effect, job, handler);
    }

    private boolean isOurs(@Nullable String manager) {
        return !StringUtils.hasText(manager)
                || transactions.equals(
                        BeanFactoryAnnotationUtils.qualifiedBeanOfType(beans, TransactionManager.class, manager));
    }

    private <T> void runInTransaction(TransactionDefinition definition, String effect, Job<T> job, Handler<T> handler)
            throws Exception {
        TransactionStatus transaction = transactions.getTransaction(definition);
        try {
            boolean ran = inbox.runOnce(DataSourceUtils.getConnection(dataSource), effect, job.idempotencyKey(), () -> {
                handler.handle(job);
                if (job.isCancelled()) {
                    // The handler may have returned early, with its work half done.
                    throw new CancellationException("The run was cancelled, so its changes were rolled back.");
                }
            });
            if (!ran) {
                job.markDuplicate();
            }
        } catch (Exception | Error e) {
            rollBack(transaction, e);
            throw e;
        }
        transactions.commit(transaction);
        inbox.pruneIfDue();
    }

    private void rollBack(TransactionStatus transaction, Throwable cause) {
        try {
            transactions.rollback(transaction);
        } catch (RuntimeException e) {
            cause.addSuppressed(e);
        }
    }
}
