package dev.holdfast.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.holdfast.Handler;
import dev.holdfast.Job;
import dev.holdfast.RetryAfter;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Deliveries of one key that meet in the database. */
class InboxRaceTest extends Contract {
    /** Who begins and ends the transaction. */
    enum Owner {
        INBOX,
        CALLER
    }

    private static final List<Integer> ISOLATION_LEVELS = List.of(
            Connection.TRANSACTION_READ_UNCOMMITTED,
            Connection.TRANSACTION_READ_COMMITTED,
            Connection.TRANSACTION_REPEATABLE_READ,
            Connection.TRANSACTION_SERIALIZABLE);

    private final InboxOptions options = InboxOptions.defaults().table(name + "_inbox");
    private Inbox inbox;

    @BeforeEach
    void createTables() throws SQLException {
        inbox = Inbox.of(pool, options);
        inbox.createSchema();
        execute("CREATE TABLE " + name + "_effects (payload VARCHAR(20))");
    }

    @ParameterizedTest
    @EnumSource
    void aDuplicateThatWaitedIsSkippedAtEveryIsolationLevel(Owner owner) throws Exception {
        for (int level : ISOLATION_LEVELS) {
            DataSource isolated = Tap.whenBorrowing(pool, connection -> connection.setTransactionIsolation(level));
            Connection first = begin();
            inbox.record(first, "apply", "seen " + level);
            Future<?> duplicate = deliver(owner, isolated, "seen " + level, this::apply);

            awaitInserts(1);
            first.commit();
            duplicate.get();
            deliver(owner, isolated, "new " + level, this::apply).get();
            deliver(owner, isolated, "new " + level, this::apply).get();
        }
        assertThat(effects()).containsExactlyInAnyOrder("new 1", "new 2", "new 4", "new 8");
        assertThat(column("SELECT COUNT(*) FROM " + options.table())).containsExactly("8");
    }

    @Test
    void aCallersTransactionKeepsItsOtherChangesWhenItMeetsADuplicate() throws Exception {
        Connection first = begin();
        inbox.record(first, "apply", "a");
        Connection second = closeLater(pool.getConnection());
        second.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
        second.setAutoCommit(false);
        execute(second, "INSERT INTO " + name + "_effects VALUES ('other')");
        Future<Boolean> recorded = start(() -> inbox.record(second, "apply", "a"));

        awaitInserts(1);
        first.commit();

        assertThat(recorded.get()).isFalse();
        second.commit();
        assertThat(effects()).containsExactly("other");
    }

    @ParameterizedTest
    @EnumSource
    void aHandlerThatSwallowsADeadlockDoesNotTakeItsDuplicatesRecordForItsOwn(Owner owner) throws Exception {
        assumeTrue(database == Database.MYSQL || database == Database.MARIADB, "Only InnoDB goes on after a deadlock.");
        execute("CREATE TABLE " + name + "_locks (id INT PRIMARY KEY, n INT)");
        execute("INSERT INTO " + name + "_locks VALUES (1, 0), (2, 0)");
        Connection rival = begin();
        // InnoDB rolls back the transaction that has changed less.
        for (int id = 10; id < 30; id++) {
            execute(rival, "INSERT INTO " + name + "_locks VALUES (" + id + ", 0)");
        }
        lock(rival, 2);

        Future<?> swallowing = deliver(owner, pool, "a", (job, connection) -> {
            lock(connection, 1);
            Future<?> duplicate = deliver(owner, pool, "a", this::apply);
            awaitInserts(1);
            Future<?> rivalsWait = start(() -> lock(rival, 1));
            assertThatThrownBy(() -> lock(connection, 2)).hasMessageContaining("Deadlock");
            rivalsWait.get();
            duplicate.get();
            apply(job, connection);
        });

        assertThatThrownBy(swallowing::get).hasMessageContaining("rolled back under the handler");
        assertThat(effects()).containsExactly("a");
    }

    @ParameterizedTest
    @EnumSource
    void duplicatesThatWaitedForARollbackHaveOneEffectAndSpendNoAttempt(Owner owner) throws Exception {
        Connection first = begin();
        inbox.record(first, "apply", "a");
        List<Future<?>> duplicates = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            duplicates.add(deliver(owner, pool, "a", this::apply));
        }

        awaitInserts(3);
        first.rollback();

        for (Future<?> duplicate : duplicates) {
            assertThat(catchThrowable(duplicate::get))
                    .satisfiesAnyOf(
                            failure -> assertThat(failure).isNull(),
                            failure -> assertThat(failure).hasCauseInstanceOf(RetryAfter.class));
        }
        assertThat(effects()).containsExactly("a");
    }

    @Test
    void aDuplicateWhoseWaitTimesOutIsPutOff() throws Exception {
        String shortWait = switch (database) {
            case POSTGRESQL -> "SET lock_timeout = 10";
            case MARIADB -> "SET innodb_lock_wait_timeout = 0";
            case MYSQL -> "SET innodb_lock_wait_timeout = 1";
            case H2 -> "SET LOCK_TIMEOUT 10";
        };
        DataSource impatient = Tap.whenBorrowing(closeLater(database.newPool("")), same -> execute(same, shortWait));
        inbox.record(begin(), "apply", "a");

        assertThatThrownBy(deliver(Owner.INBOX, impatient, "a", this::apply)::get)
                .hasCauseInstanceOf(RetryAfter.class);
    }

    /** Starts a delivery of a job whose payload is its key. */
    private Future<?> deliver(Owner owner, DataSource source, String key, JdbcHandler<String> work) {
        queue.enqueue(key);
        Job<String> job = queue.claim(1, Duration.ofMinutes(1)).get(0).job();
        Inbox onSource = Inbox.of(source, options);
        Handler<String> handler = owner == Owner.INBOX
                ? onSource.once("apply", payload -> payload, work)
                : same -> {
                    try (Transaction transaction = Transaction.begin(source)) {
                        Connection connection = transaction.connection();
                        onSource.runOnce(connection, "apply", key, () -> work.handle(job, connection));
                        transaction.commit();
                    }
                };
        return start(() -> {
            handler.handle(job);
            return null;
        });
    }

    /** Waits until the database is running so many inserts into the inbox, which a lock holds up. */
    private void awaitInserts(int count) {
        String running = switch (database) {
            case POSTGRESQL -> "pg_stat_activity WHERE wait_event_type = 'Lock' AND query";
            case MARIADB, MYSQL -> "information_schema.processlist WHERE state = 'update' AND info";
            case H2 -> "information_schema.sessions WHERE executing_statement";
        };
        String query = "SELECT 1 FROM " + running + " LIKE 'INSERT INTO " + options.table() + "%'";
        eventually().until(() -> column(query).size() == count);
    }

    private boolean lock(Connection connection, int id) throws SQLException {
        execute(connection, "UPDATE " + name + "_locks SET n = n + 1 WHERE id = " + id);
        return true;
    }

    private static <T> Future<T> start(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        new Thread(task).start();
        return task;
    }

    private void apply(Job<String> job, Connection connection) throws SQLException {
        execute(connection, "INSERT INTO " + name + "_effects VALUES ('" + job.payload() + "')");
    }

    private List<String> effects() throws SQLException {
        return column("SELECT payload FROM " + name + "_effects");
    }
}
