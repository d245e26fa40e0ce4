package dev.holdfast.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.holdfast.Enqueued;
import dev.holdfast.Holdfast;
import dev.holdfast.server.LocalServer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import jakarta.persistence.EntityManagerFactory;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.event.TransactionPhase;
import org.springframework.transaction.event.TransactionalEventListener;
import org.springframework.transaction.support.TransactionTemplate;

/** Applications on PostgreSQL that have said nothing of an outbox, mostly while their Redis is down. */
class OutboxOutageTest {
    @AutoClose
    private final LocalServer redis = LocalServer.start();

    @AutoClose
    private final HikariDataSource pool = Postgres.pool(Postgres.newSchema());

    /** Counts the connections that the test's thread borrows. */
    static final class Counting extends DelegatingDataSource {
        private final Thread test = Thread.currentThread();
        private int borrowed;

        Counting(DataSource pool) {
            super(pool);
        }

        @Override
        public Connection getConnection() throws SQLException {
            if (Thread.currentThread().equals(test)) {
                borrowed++;
            }
            return super.getConnection();
        }
    }

    record Event(TransactionPhase phase, Runnable action) {}

    @Configuration(proxyBeanMethods = false)
    @EnableTransactionManagement
    static class Listeners {
        @TransactionalEventListener(
                phase = TransactionPhase.BEFORE_COMMIT,
                condition = "#event.phase.name() == 'BEFORE_COMMIT'")
        void beforeCommit(Event event) {
            event.action().run();
        }

        @TransactionalEventListener(condition = "#event.phase.name() == 'AFTER_COMMIT'")
        void afterCommit(Event event) {
            event.action().run();
        }

        @TransactionalEventListener(
                phase = TransactionPhase.AFTER_ROLLBACK,
                condition = "#event.phase.name() == 'AFTER_ROLLBACK'")
        void afterRollback(Event event) {
            event.action().run();
        }
    }

    @Configuration(proxyBeanMethods = false)
    static class Jdbc {
        @Bean
        PlatformTransactionManager transactionManager(DataSource dataSource) {
            return new DataSourceTransactionManager(dataSource);
        }
    }

    @Configuration(proxyBeanMethods = false)
    static class Jpa {
        @Bean
        LocalContainerEntityManagerFactoryBean entityManagerFactory(DataSource dataSource) {
            return Database.jpa(dataSource);
        }

        @Bean
        PlatformTransactionManager transactionManager(EntityManagerFactory entities) {
            return new JpaTransactionManager(entities);
        }
    }

    private ApplicationContextRunner app(Class<?> manager) {
        return Apps.unconnected()
                .withPropertyValues("holdfast.url=" + redis.url())
                .withBean(Counting.class, () -> new Counting(pool))
                .withUserConfiguration(manager, Listeners.class)
                .withBean(Sender.class);
    }

    @Test
    void anApplicationThatStartsWhileRedisIsDownKeepsItsJobsAsRowsAndGaugesThem() {
        List<String> texts = IntStream.range(0, 12).mapToObj(Integer::toString).toList();
        redis.kill();
        app(Jdbc.class).withBean(SimpleMeterRegistry.class).run(app -> {
            Sender sender = app.getBean(Sender.class);
            texts.forEach(text -> sender.inTransaction(status -> sender.send(text)));

            assertThat(Database.rows(app)).isEqualTo(12);
            await().until(() -> gauge(app, "depth") == 12 && gauge(app, "oldest.age") > 0);

            redis.restart();
            await().until(() -> gauge(app, "depth") == 0 && gauge(app, "oldest.age") == 0);
            assertThat(sender.arrived()).containsExactlyInAnyOrderElementsOf(texts);

            pool.close();
            await().until(() -> Double.isNaN(gauge(app, "depth")));
        });
    }

    private static double gauge(ApplicationContext app, String name) {
        return app.getBean(MeterRegistry.class)
                .get("holdfast.outbox." + name)
                .gauge()
                .value();
    }

    @Test
    void aTransactionThatSwallowsADuplicateKeyRollsItsJobBackWithIt() {
        app(Jdbc.class).run(app -> {
            Sender sender = app.getBean(Sender.class);
            JdbcTemplate jdbc = new JdbcTemplate(app.getBean(DataSource.class));
            jdbc.execute("CREATE TABLE orders (id INT PRIMARY KEY)");

            sender.inTransaction(status -> {
                jdbc.update("INSERT INTO orders VALUES (1)");
                sender.send("rolled back in silence");
                assertThatThrownBy(() -> jdbc.update("INSERT INTO orders VALUES (1)"))
                        .isInstanceOf(DuplicateKeyException.class);
            });

            assertThat(jdbc.queryForList("SELECT id FROM orders")).isEmpty();
            assertThat(sender.arrived()).isEmpty();
        });
    }

    @ParameterizedTest
    @ValueSource(classes = {Jdbc.class, Jpa.class})
    void aListenersJobsAreRowsOnTheConnectionOfItsTransaction(Class<?> manager) {
        app(manager).run(app -> {
            Sender sender = app.getBean(Sender.class);
            Counting connections = app.getBean(Counting.class);
            TransactionTemplate reading = new TransactionTemplate(sender.manager());
            reading.setReadOnly(true);
            redis.kill();
            connections.borrowed = 0;

            sender.inTransaction(status -> {
                on(app, TransactionPhase.BEFORE_COMMIT, () -> sender.send("before the commit"));
                on(app, TransactionPhase.AFTER_COMMIT, () -> {
                    sender.send("after the commit");
                    sender.inTransaction(joined -> {
                        sender.send("in a method");
                        sender.send("in a method again");
                    });
                    sender.rolledBack(TransactionDefinition.PROPAGATION_REQUIRED, "in a method that fails");
                    sender.send("after a method");
                });
            });
            sender.inTransaction(status -> {
                sender.send("rolled back");
                on(app, TransactionPhase.AFTER_ROLLBACK, () -> {
                    sender.send("after the rollback");
                    sender.inTransaction(joined -> sender.send("in a method after the rollback"));
                });
                sender.rolledBack(TransactionDefinition.PROPAGATION_REQUIRED, "rolled back too");
                status.setRollbackOnly();
            });
            reading.executeWithoutResult(status -> on(app, TransactionPhase.AFTER_COMMIT, () -> {
                Database.rows(app);
                sender.send("after reading");
            }));

            assertThat(connections.borrowed).as("one for each transaction").isEqualTo(3);
            assertThat(Database.rows(app)).isEqualTo(8);
            redis.restart();
            await().until(() -> Database.rows(app) == 0);
            assertThat(sender.arrived())
                    .containsExactlyInAnyOrder(
                            "before the commit",
                            "after the commit",
                            "in a method",
                            "in a method again",
                            "after a method",
                            "after the rollback",
                            "in a method after the rollback",
                            "after reading");
        });
    }

    @Test
    void theListenerOfAnInnerTransactionOnAnotherDatabaseDoesNotCommitTheOuterOne() {
        app(Jdbc.class).run(app -> {
            Sender sender = app.getBean(Sender.class);
            Sender elsewhere =
                    sender.with(new DataSourceTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:")));
            redis.kill();

            sender.inTransaction(outer -> {
                sender.send("outer");
                elsewhere.inTransaction(inner -> on(app, TransactionPhase.AFTER_COMMIT, () -> sender.send("inner")));
                outer.setRollbackOnly();
            });

            redis.restart();
            await().until(() -> Database.rows(app) == 0);
            assertThat(sender.arrived()).containsExactly("inner");
        });
    }

    record Later(CompletableFuture<Enqueued> answer) {}

    @EnableAsync
    static class OnAnotherThread {
        @Autowired
        Sender sender;

        @Async
        @TransactionalEventListener
        void on(Later event) {
            event.answer().complete(sender.queue().enqueue(List.of("later")));
        }
    }

    @Test
    void anAsynchronousListenersJobIsARow() {
        app(Jdbc.class).withUserConfiguration(OnAnotherThread.class).run(app -> {
            Sender sender = app.getBean(Sender.class);
            Later event = new Later(new CompletableFuture<>());
            redis.kill();

            sender.inTransaction(status -> app.publishEvent(event));

            assertThat(event.answer()).succeedsWithin(Duration.ofMinutes(1)).isEqualTo(Enqueued.deferred());
            assertThat(Database.rows(app)).isOne();
            redis.restart();
            await().until(() -> Database.rows(app) == 0);
            assertThat(sender.arrived()).containsExactly("later");
        });
    }

    @Test
    void aListenerThatCannotWriteARowStillAddsItsJob() {
        app(Jdbc.class).run(app -> {
            Sender sender = app.getBean(Sender.class);
            JdbcTemplate jdbc = new JdbcTemplate(app.getBean(DataSource.class));

            sender.inTransaction(status -> on(app, TransactionPhase.AFTER_COMMIT, () -> {
                jdbc.execute("SET TRANSACTION READ ONLY");
                sender.send("straight to Redis");
            }));

            assertThat(sender.arrived()).containsExactly("straight to Redis");
        });
    }

    @Test
    void aListenerWhoseConnectionIsLostStillAddsItsJob() {
        app(Jdbc.class).run(app -> {
            Sender sender = app.getBean(Sender.class);
            JdbcTemplate jdbc = new JdbcTemplate(app.getBean(DataSource.class));

            sender.inTransaction(status -> on(app, TransactionPhase.AFTER_COMMIT, () -> {
                assertThatThrownBy(() -> jdbc.execute("SELECT pg_terminate_backend(pg_backend_pid())"))
                        .isInstanceOf(DataAccessException.class);
                sender.send("straight to Redis");
            }));

            assertThat(sender.arrived()).containsExactly("straight to Redis");
        });
    }

    @Test
    void anAsynchronousListenerThatGetsNoConnectionStillAddsItsJob() {
        app(Jdbc.class).withUserConfiguration(OnAnotherThread.class).run(app -> {
            Later event = new Later(new CompletableFuture<>());
            pool.close();

            app.getBean(OnAnotherThread.class).on(event);

            assertThat(event.answer()).succeedsWithin(Duration.ofMinutes(1));
            assertThat(app.getBean(Sender.class).queue().stats().ready()).isOne();
        });
    }

    @Test
    void aProgramThatEndsJustAfterItsCommitHasAddedAllItsJobs() {
        List<List<String>> jobs = Collections.nCopies(3_000, List.of("last"));
        app(Jdbc.class).withPropertyValues("holdfast.namespace=batch").run(app -> {
            Sender sender = app.getBean(Sender.class);
            sender.inTransaction(status -> sender.queue().enqueueAll(jobs));
        });

        try (Holdfast holdfast =
                Holdfast.builder().url(redis.url()).namespace("batch").build()) {
            assertThat(holdfast.queue("jobs", String.class).stats().ready()).isEqualTo(jobs.size());
        }
    }

    private static void on(ApplicationContext app, TransactionPhase phase, Runnable action) {
        app.publishEvent(new Event(phase, action));
    }
}
