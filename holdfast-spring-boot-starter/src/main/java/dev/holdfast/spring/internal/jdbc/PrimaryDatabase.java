package dev.holdfast.spring.internal.jdbc;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.annotation.TransactionManagementConfigurer;
import org.springframework.transaction.support.DefaultTransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/**
 * Where the outbox and the inbox keep their tables: in the database that a bare {@code @Transactional} writes to.
 *
 * @param manager null if the application has no primary one, and the data source is then the primary bean
 */
record PrimaryDatabase(DataSource dataSource, @Nullable PlatformTransactionManager manager) {

    /** Throws an {@link IllegalStateException} that gives the cause and its fix, if there is no such database. */
    static PrimaryDatabase find(BeanFactory beans) {
        TransactionManager manager = primaryManager(beans);
        if (manager == null) {
            return new PrimaryDatabase(primaryDataSource(beans), null);
        }
        if (manager instanceof PlatformTransactionManager platform) {
            List<DataSource> used = usedBy(platform);
            if (used.size() == 1) {
                return new PrimaryDatabase(used.get(0), platform);
            }
        }
        throw new IllegalStateException(
                ("The transactions of the primary manager, a %s, do not run on one JDBC connection that Spring shares."
                                + " Make a JdbcTransactionManager or a JpaTransactionManager the primary one.")
                        .formatted(ClassUtils.getUserClass(manager).getName()));
    }

    private static @Nullable TransactionManager primaryManager(BeanFactory beans) {
        TransactionManagementConfigurer configurer =
                beans.getBeanProvider(TransactionManagementConfigurer.class).getIfUnique();
        if (configurer != null) {
            return configurer.annotationDrivenTransactionManager();
        }
        TransactionManager any = beans.getBeanProvider(TransactionManager.class).getIfUnique();
        return any != null
                ? any
                : beans.getBeanProvider(PlatformTransactionManager.class).getIfUnique();
    }

    private static DataSource primaryDataSource(BeanFactory beans) {
        DataSource dataSource = beans.getBeanProvider(DataSource.class).getIfUnique();
        if (dataSource == null) {
            throw new IllegalStateException("The application has no primary transaction manager and no primary"
                    + " DataSource. Add one, or mark one of several as @Primary.");
        }
        // The proxy would hand out the connection of a transaction in progress, which Holdfast would then end.
        return dataSource instanceof TransactionAwareDataSourceProxy proxy
                ? requireNonNull(proxy.getTargetDataSource())
                : dataSource;
    }

    /** Begins an empty transaction and looks at what it binds, which works whatever the manager's class. */
    private static List<DataSource> usedBy(PlatformTransactionManager manager) {
        Map<Object, Object> outer = Map.copyOf(TransactionSynchronizationManager.getResourceMap());
        TransactionStatus trial = manager.getTransaction(
                new DefaultTransactionDefinition(TransactionDefinition.PROPAGATION_REQUIRES_NEW));
        try {
            if (!TransactionSynchronizationManager.isSynchronizationActive()) {
                return List.of();
            }
            return TransactionSynchronizationManager.getResourceMap().entrySet().stream()
                    .filter(bound -> !bound.getValue().equals(outer.get(bound.getKey())))
                    .map(Map.Entry::getKey)
                    .filter(DataSource.class::isInstance)
                    .map(DataSource.class::cast)
                    .toList();
        } finally {
            manager.rollback(trial);
        }
    }
}
