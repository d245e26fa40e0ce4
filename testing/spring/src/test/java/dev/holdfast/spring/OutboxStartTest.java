package dev.holdfast.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.jdbc.Inbox;
import dev.holdfast.jdbc.Outbox;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;

/** When the outbox is set up, and what stops the application at its start. */
class OutboxStartTest {
    private static final String WAY_OUT = "holdfast.outbox.enabled=false";

    /** Like JTA's manager, or that of a store with no SQL, it binds no JDBC connection. */
    static final class NoJdbcManager extends AbstractPlatformTransactionManager {
        private static final long serialVersionUID = 1L;

        @Override
        protected Object doGetTransaction() {
            return new Object();
        }

        @Override
        protected void doBegin(Object transaction, TransactionDefinition definition) {}

        @Override
        protected void doCommit(DefaultTransactionStatus status) {}

        @Override
        protected void doRollback(DefaultTransactionStatus status) {}
    }

    private static DataSource h2() {
        return new DriverManagerDataSource("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1");
    }

    private static ApplicationContextRunner on(Supplier<DataSource> database) {
        return Apps.real().withBean(DataSource.class, database).withUserConfiguration(OutboxOutageTest.Jdbc.class);
    }

    private static List<String> tablesOf(DataSource h2) {
        return new JdbcTemplate(h2)
                .queryForList(
                        "SELECT LOWER(table_name) FROM information_schema.tables WHERE table_schema = 'PUBLIC'",
                        String.class);
    }

    @Configuration(proxyBeanMethods = false)
    static class Migrations {
        /** Flyway refuses a schema that has tables and no history. */
        @Bean(initMethod = "migrate")
        Flyway flyway(DataSource dataSource) {
            return Flyway.configure()
                    .dataSource(dataSource)
                    .locations("migrations")
                    .load();
        }
    }

    @Test
    void theTablesAreCreatedAfterTheMigrations() {
        DataSource database = h2();
        on(() -> database)
                .withUserConfiguration(Sender.class, TransactionsTest.Once.class, Migrations.class)
                .withBean(JdbcClient.class, () -> JdbcClient.create(database))
                .run(app -> {
                    assertThat(app).hasNotFailed();
                    assertThat(tablesOf(database))
                            .contains("notes", "holdfast_outbox", "holdfast_outbox_routes", "holdfast_inbox");
                });
    }

    @Test
    void aUserWhoMayNotCreateTablesIsToldWhatToDoAndStartsOnceTheyExist() {
        String schema = Postgres.newSchema();
        String user = schema + "_user";
        Postgres.execute("CREATE USER %s; GRANT USAGE ON SCHEMA %s TO %1$s".formatted(user, schema));
        ApplicationContextRunner limited = on(() -> Postgres.pool(schema, user)).withBean(Sender.class);

        limited.run(app -> assertThat(app)
                .getFailure()
                .hasMessageContainingAll("permission denied", "schema/postgresql/outbox.sql", WAY_OUT));

        try (HikariDataSource owner = Postgres.pool(schema);
                Holdfast holdfast = Holdfast.connect(Apps.SERVER.url())) {
            Outbox.of(holdfast, owner).createSchema();
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
        String grant = "GRANT %s ON ALL TABLES IN SCHEMA " + schema + " TO " + user;
        Postgres.execute(grant.formatted("SELECT, INSERT"));
        limited.run(app -> assertThat(app).getFailure().hasMessageContainingAll("permission denied", WAY_OUT));

        Postgres.execute(grant.formatted("UPDATE, DELETE"));
        limited.run(app -> assertThat(app.getBean(Sender.class).arrived()).isEmpty());
    }

    @Test
    void aDatabaseThatIsNotKnownStopsTheStartUnlessTheOutboxIsOff() {
        ApplicationContextRunner runner =
                on(() -> new DriverManagerDataSource("jdbc:hsqldb:mem:other")).withBean(Sender.class);

        runner.run(app -> assertThat(app).getFailure().hasMessageContainingAll("this database is HSQL", WAY_OUT));
        runner.withPropertyValues(WAY_OUT)
                .run(app -> assertThat(app.getBean(Sender.class).arrived()).isEmpty());
    }

    @Test
    void aPrimaryManagerThatSharesNoConnectionStopsTheStart() {
        Apps.real()
                .withBean(DataSource.class, OutboxStartTest::h2)
                .withBean(NoJdbcManager.class)
                .withBean(Sender.class)
                .run(app -> assertThat(app).getFailure().hasMessageContainingAll("NoJdbcManager", WAY_OUT));
    }

    @Test
    void theOutboxIsInTheDatabaseOfThePrimaryManager() {
        DataSource first = h2();
        DataSource second = h2();
        Apps.real()
                .withBean("first", DataSource.class, () -> first)
                .withBean("second", DataSource.class, () -> second)
                .withBean("one", PlatformTransactionManager.class, () -> new DataSourceTransactionManager(first))
                .withBean(
                        "two",
                        PlatformTransactionManager.class,
                        () -> new DataSourceTransactionManager(second),
                        bean -> bean.setPrimary(true))
                .withBean(Sender.class)
                .run(app -> {
                    assertThat(app.getBean(Sender.class).arrived()).isEmpty();
                    assertThat(tablesOf(first)).isEmpty();
                    assertThat(tablesOf(second)).contains("holdfast_outbox");
                });
    }

    @Test
    void aTransactionThatIsRoutedToADatabaseWithNoRelayIsRefused() {
        ThreadLocal<String> tenant = new ThreadLocal<>();
        AbstractRoutingDataSource router = new AbstractRoutingDataSource() {
            @Override
            protected Object determineCurrentLookupKey() {
                return tenant.get();
            }
        };
        router.setDefaultTargetDataSource(h2());
        router.setTargetDataSources(Map.of("other", h2()));

        on(() -> router).withBean(Sender.class).run(app -> {
            Sender sender = app.getBean(Sender.class);
            tenant.set("other");
            assertThatIllegalStateException()
                    .isThrownBy(() -> sender.inTransaction(status -> sender.send("stranded")))
                    .withMessageContaining("routed");
            tenant.remove();
            assertThat(sender.arrived()).isEmpty();
        });
    }

    @Test
    void withNoInjectedQueueTheDatabaseIsLeftAlone() {
        DataSource database = h2();
        on(() -> database).run(app -> {
            assertThat(app).hasNotFailed();
            assertThat(tablesOf(database)).isEmpty();
        });
    }

    @Test
    void withNoDataSourceOnlyAnEnqueueInAWritingTransactionIsRefused() {
        Apps.real().withBean(NoJdbcManager.class).withBean(Sender.class).run(app -> {
            Sender sender = app.getBean(Sender.class);
            assertThat(sender.queue().enqueue(List.of("outside")).id()).isNotEmpty();
            assertThatIllegalStateException()
                    .isThrownBy(() -> sender.inTransaction(status -> sender.send("inside")))
                    .withMessageContainingAll("no DataSource", WAY_OUT);
        });
    }

    static class ByField {
        @Autowired
        @QueueName("jobs")
        JobQueue<String> queue;
    }

    @Configuration(proxyBeanMethods = false)
    static class ByBeanMethod {
        @Bean
        Runnable sending(@QueueName("jobs") JobQueue<String> queue) {
            return () -> queue.enqueue("never");
        }
    }

    @ParameterizedTest
    @ValueSource(classes = {Sender.class, ByField.class, ByBeanMethod.class})
    void rowsThatWereLeftAreRelayedBeforeALazyBeanIsUsed(Class<?> bean) throws SQLException {
        DataSource database = h2();
        String namespace = UUID.randomUUID().toString();
        try (Holdfast holdfast = Holdfast.builder()
                        .url(Apps.SERVER.url())
                        .namespace(namespace)
                        .build();
                Connection connection = database.getConnection()) {
            JobQueue<String> queue = holdfast.queue("left", String.class);
            Outbox earlier = Outbox.of(holdfast, database);
            earlier.createSchema();
            earlier.enqueue(connection, queue, "left behind");

            on(() -> database)
                    .withPropertyValues("holdfast.namespace=" + namespace)
                    .withInitializer(
                            app -> app.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor()))
                    .withUserConfiguration(bean)
                    .run(app -> {
                        assertThat(app).hasNotFailed();
                        await().until(() -> queue.stats().ready() == 1);
                    });
        }
    }

    static class Early {
        Early(Sender sender) {
            sender.inTransaction(status -> sender.send("while starting"));
        }
    }

    @Test
    void aBeanMayEnqueueInATransactionWhileTheApplicationStarts() {
        on(OutboxStartTest::h2)
                .withUserConfiguration(Sender.class, Early.class)
                .run(app -> assertThat(app.getBean(Sender.class).arrived()).containsExactly("while starting"));
    }

    record Recording(Inbox inbox) {}

    @ParameterizedTest
    @ValueSource(classes = {TransactionsTest.Once.class, Recording.class})
    void theInboxWithoutTheOutboxStopsTheStart(Class<?> bean) {
        Apps.real()
                .withUserConfiguration(Database.class, bean)
                .withPropertyValues(WAY_OUT)
                .run(app -> assertThat(app).getFailure().hasMessageContaining("Remove " + WAY_OUT));
    }

    @Test
    void anApplicationsOwnInboxIsTheOneThatIsInjected() {
        DataSource database = h2();
        Inbox own = Inbox.of(database);
        on(() -> database)
                .withBean("holdfastInbox", Inbox.class, () -> own)
                .withBean(Recording.class)
                .run(app -> assertThat(app.getBean(Recording.class).inbox()).isSameAs(own));
    }
}
