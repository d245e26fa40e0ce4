package dev.holdfast.spring.internal.jdbc;

import dev.holdfast.Holdfast;
import dev.holdfast.jdbc.Inbox;
import dev.holdfast.jdbc.InboxOptions;
import dev.holdfast.jdbc.Outbox;
import dev.holdfast.jdbc.OutboxOptions;
import dev.holdfast.jdbc.Relay;
import dev.holdfast.spring.internal.HoldfastProperties;
import dev.holdfast.spring.internal.inject.TransactionalOutbox;
import java.sql.SQLException;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Fallback;
import org.springframework.context.annotation.Lazy;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.transaction.TransactionException;
import org.springframework.util.ClassUtils;

/**
 * Sets up the outbox and the inbox in the {@link PrimaryDatabase}. Every bean is lazy, so an application that uses
 * neither has its database left alone. Those that it can inject give way to its own, and take no name that it may use.
 */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(DataSourceUtils.class)
@Lazy
public final class JdbcConfiguration {

    /** It is made after the DataSource and Holdfast, so its relay is closed before both. */
    @Bean
    @DependsOnDatabaseInitialization
    SpringOutbox holdfastTransactionalOutbox(
            Holdfast holdfast, HoldfastProperties properties, ApplicationContext context) {
        HoldfastProperties.Outbox settings = properties.outbox();
        if (settings.isOff()) {
            throw new IllegalStateException("The outbox is asked for, but holdfast.outbox.enabled is false.");
        }
        OutboxOptions options = OutboxOptions.defaults().table(settings.table()).pollInterval(settings.pollInterval());
        try {
            PrimaryDatabase database = PrimaryDatabase.find(context);
            Outbox outbox = Outbox.of(holdfast, database.dataSource(), options);
            if (settings.createSchema()) {
                outbox.createSchema();
            }
            if (ClassUtils.isPresent(OutboxMetrics.NEEDS, context.getClassLoader())) {
                OutboxMetrics.bind(outbox, context);
            }
            return new SpringOutbox(outbox, database);
        } catch (SQLException | TransactionException | IllegalStateException e) {
            throw new IllegalStateException(
                    "Holdfast cannot set up its outbox, which keeps the jobs that are enqueued in transactions. "
                            + e.getMessage() + " To do without it, " + TransactionalOutbox.OPT_OUT,
                    e);
        }
    }

    @Bean("dev.holdfast.outbox")
    @Fallback
    Outbox outbox(SpringOutbox owner) {
        return owner.outbox();
    }

    @Bean("dev.holdfast.relay")
    @Fallback
    Relay relay(SpringOutbox owner) {
        return owner.relay();
    }

    @Bean
    @DependsOnDatabaseInitialization
    SpringInbox holdfastTransactionalInbox(HoldfastProperties properties, ApplicationContext context)
            throws SQLException {
        if (properties.outbox().isOff()) {
            throw new IllegalStateException(
                    "The inbox needs the outbox: a repeat is skipped, so it cannot make up for a"
                            + " job that was lost after the commit. Remove holdfast.outbox.enabled=false.");
        }
        HoldfastProperties.Inbox settings = properties.inbox();
        PrimaryDatabase database = PrimaryDatabase.find(context);
        Inbox inbox = Inbox.of(
                database.dataSource(),
                InboxOptions.defaults().table(settings.table()).keepFor(settings.keepFor()));
        if (settings.createSchema()) {
            inbox.createSchema();
        }
        return new SpringInbox(inbox, database, context.getAutowireCapableBeanFactory());
    }

    @Bean("dev.holdfast.inbox")
    @Fallback
    Inbox inbox(SpringInbox owner) {
        return owner.inbox();
    }
}
