package dev.holdfast.spring.internal.jdbc;

import static java.util.Objects.requireNonNull;

import dev.holdfast.Holdfast;
import dev.holdfast.jdbc.Inbox;
import dev.holdfast.jdbc.InboxOptions;
import dev.holdfast.jdbc.Outbox;
import dev.holdfast.jdbc.OutboxOptions;
import dev.holdfast.jdbc.Relay;
import dev.holdfast.spring.internal.HoldfastProperties;
import dev.holdfast.spring.internal.handler.TransactionalInbox;
import dev.holdfast.spring.internal.inject.TransactionalOutbox;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.PlatformTransactionManager;

/** Sets up the outbox and the inbox on the application's primary {@link DataSource}, each if it is turned on. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass({Outbox.class, DataSourceUtils.class})
public final class JdbcConfiguration {
    JdbcConfiguration() {}

    @Bean
    @ConditionalOnBooleanProperty("holdfast.outbox.enabled")
    @DependsOnDatabaseInitialization
    Outbox holdfastOutbox(Holdfast holdfast, DataSource dataSource, HoldfastProperties properties) throws SQLException {
        HoldfastProperties.Outbox settings = properties.outbox();
        OutboxOptions options = OutboxOptions.defaults().table(settings.table()).pollInterval(settings.pollInterval());
        Outbox outbox = Outbox.of(holdfast, plain(dataSource), options);
        if (settings.createSchema()) {
            outbox.createSchema();
        }
        return outbox;
    }

    /** It depends on the DataSource and on Holdfast, so it is closed before both. */
    @Bean
    @Lazy(false)
    @ConditionalOnBooleanProperty("holdfast.outbox.enabled")
    Relay holdfastRelay(Outbox outbox) throws SQLException {
        return outbox.startRelay();
    }

    /** Under the test kit, jobs go straight to Redis at the commit, so that a test need not wait for the relay. */
    @Bean
    @ConditionalOnBooleanProperty("holdfast.outbox.enabled")
    @ConditionalOnBooleanProperty(name = "holdfast.testkit.enabled", havingValue = false, matchIfMissing = true)
    TransactionalOutbox holdfastTransactionalOutbox(Outbox outbox, Relay relay, DataSource dataSource) {
        return new SpringOutbox(outbox, relay, plain(dataSource));
    }

    @Bean
    @ConditionalOnBooleanProperty("holdfast.inbox.enabled")
    @DependsOnDatabaseInitialization
    Inbox holdfastInbox(DataSource dataSource, HoldfastProperties properties) throws SQLException {
        HoldfastProperties.Inbox settings = properties.inbox();
        Inbox inbox = Inbox.of(
                plain(dataSource),
                InboxOptions.defaults().table(settings.table()).keepFor(settings.keepFor()));
        if (settings.createSchema()) {
            inbox.createSchema();
        }
        return inbox;
    }

    @Bean
    @ConditionalOnBooleanProperty("holdfast.inbox.enabled")
    TransactionalInbox holdfastTransactionalInbox(
            Inbox inbox, DataSource dataSource, PlatformTransactionManager transactions) {
        return new SpringInbox(inbox, plain(dataSource), transactions);
    }

    /** The proxy would hand out the connection of a transaction in progress, which Holdfast would then end. */
    private static DataSource plain(DataSource dataSource) {
        return dataSource instanceof TransactionAwareDataSourceProxy proxy
                ? requireNonNull(proxy.getTargetDataSource())
                : dataSource;
    }
}
