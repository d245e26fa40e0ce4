package dev.holdfast.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfast.JobOptions;
import dev.holdfast.JobQueue;
import dev.holdfast.QueueOptions;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

class RelayFaultTest extends OutboxContract {
    private static final String LOCK_CHECK = "WHERE id = ? FOR UPDATE";
    private static final Tap.Action DIE = connection -> {
        throw new SQLException("died");
    };

    @Test
    void aRelayThatDiesBeforeItsCommitAddsNoJobTwiceEvenIfTheFirstHasFinished() throws SQLException {
        commit(queue, numbers(0, 5));
        passAndDie(Tap.before(pool, "DELETE", DIE));
        assertThat(drain(queue)).isEqualTo(numbers(0, 5));
        outbox.sweeper().sweep(() -> false);
        assertThat(markers()).isEqualTo(5);

        commit(queue, List.of("new"));
        assertThat(pass(outbox)).isEqualTo(6);

        assertThat(drain(queue)).containsExactly("new");
        assertThat(markers()).isZero();
    }

    @Test
    void theMarkersOfARelayThatDiesAfterItsCommitAreSweptByTheNext() throws SQLException {
        commit(queue, numbers(0, 5));
        passAndDie(Tap.afterCommitOf(pool, "DELETE", DIE));
        assertThat(markers()).isEqualTo(5);

        closeLater(outbox.startRelay());

        eventually().until(() -> markers() == 0);
        assertThat(drain(queue)).isEqualTo(numbers(0, 5));
    }

    @Test
    void aBatchThatWasSentIsFinishedThoughTheNextCannotBeRead() throws SQLException {
        commit(queue, List.of("first"));
        pass(outbox);
        commit(queue, numbers(0, 3 * BATCH));
        AtomicBoolean sent = new AtomicBoolean();
        DataSource noting = Tap.before(pool, LOCK_CHECK, connection -> sent.set(true));
        passAndDie(Tap.whenBorrowing(noting, connection -> {
            if (sent.get()) {
                connection.close();
                DIE.run(connection);
            }
        }));
        assertThat(outbox.backlog().size()).isEqualTo(2 * BATCH);

        pass(outbox);

        assertThat(drain(queue))
                .startsWith("first")
                .endsWith(numbers(0, 3 * BATCH).toArray(String[]::new))
                .hasSize(3 * BATCH + 1);
    }

    @Test
    void aRelayThatDiesWithTwoBatchesInRedisAddsNeitherAgain() throws SQLException {
        commit(queue, numbers(0, 3 * BATCH));
        passAndDie(Tap.before(pool, "DELETE", DIE));
        eventually().until(() -> queue.stats().enqueued() == 2 * BATCH);

        assertThat(pass(outbox)).isEqualTo(3 * BATCH);

        assertThat(drain(queue)).isEqualTo(numbers(0, 3 * BATCH));
    }

    @Test
    void aRelayThatWakesWithoutItsLocksAddsNothing() throws SQLException {
        commit(queue, List.of("first"));
        pass(outbox);
        // It freezes before it reserves, and then after.
        for (String frozenAt : List.of("marker_prefix FROM", LOCK_CHECK)) {
            commit(queue, List.of(frozenAt));
            DataSource freezing = Tap.before(pool, frozenAt, connection -> {
                connection.rollback();
                assertThat(pass(outbox)).isOne();
            });
            assertThatThrownBy(() -> pass(Outbox.of(holdfast, freezing, options)))
                    .hasMessageContaining("lost its locks");
        }

        outbox.sweeper().sweep(() -> false);
        assertThat(drain(queue)).hasSize(3).doesNotHaveDuplicates();
        assertThat(markers()).isZero();
    }

    @Test
    void rowsWithTheSameIdsInAnotherOutboxAreOtherJobsAndKeepTheirMarkers() throws SQLException {
        commit(queue, List.of("ours"));
        passAndDie(Tap.before(pool, "DELETE", DIE));
        Outbox other = Outbox.of(holdfast, pool, options.table(name + "_other"));
        other.createSchema();
        other.enqueue(closeLater(pool.getConnection()), queue, "theirs");

        pass(other);
        other.sweeper().sweep(() -> false);
        pass(outbox);

        assertThat(drain(queue)).containsExactly("ours", "theirs");
    }

    @Test
    void idsThatStartAgainAreNotTakenForRowsThatWereSent() throws SQLException {
        commit(queue, List.of("before"));
        passAndDie(Tap.before(pool, "DELETE", DIE));
        execute("DROP TABLE " + table);
        outbox.createSchema();
        commit(queue, List.of("after"));

        outbox.sweeper().sweep(() -> false);
        assertThat(markers()).isZero();
        pass(outbox);

        assertThat(drain(queue)).containsExactly("before", "after");
    }

    @Test
    void anotherRelayPassesOverTheRowsAndTheOrderKeysThatOneHolds() throws SQLException {
        commit(queue, numbers(0, 3 * BATCH), payload -> keyed("held"));
        commit(queue, List.of("free", "also free"), payload -> payload.equals("free") ? keyed("other") : plain());
        DataSource pausing = Tap.before(pool, LOCK_CHECK, connection -> {
            assertThat(pass(outbox)).isEqualTo(2);
            assertThat(drain(queue)).containsExactlyInAnyOrder("free", "also free");
        });

        assertThat(pass(Outbox.of(holdfast, pausing, options))).isEqualTo(3 * BATCH);

        assertThat(drain(queue)).isEqualTo(numbers(0, 3 * BATCH));
    }

    @Test
    void relaysSideBySideAddEachJobOnceAndKeepEachKeyInOrder() throws SQLException {
        queue.configure(QueueOptions.defaults().partitions(2));
        for (int i = 0; i < 3; i++) {
            closeLater(outbox.startRelay());
        }
        for (int from = 0; from < 600; from += 100) {
            commit(
                    queue,
                    numbers(from, from + 100),
                    payload -> keyOf(payload) == 0 ? plain() : keyed("k" + keyOf(payload)));
        }
        eventually().until(() -> outbox.backlog().size() == 0);

        List<String> ran = drain(queue);
        assertThat(ran).containsExactlyInAnyOrderElementsOf(numbers(0, 600));
        assertThat(List.of(1, 2, 3, 4))
                .allSatisfy(key -> assertThat(ran.stream()
                                .filter(payload -> keyOf(payload) == key)
                                .map(Integer::valueOf))
                        .isSorted());
    }

    @Test
    void aBadRowBlocksOnlyItsOwnKeyUntilItIsRemoved() throws SQLException {
        commit(queue, numbers(0, 3 * BATCH), payload -> keyed("stuck"));
        commit(queue, List.of("bad, no key"));
        long badId = Long.parseLong(column("SELECT MAX(id) FROM " + table).get(0));
        commit(queue, List.of("free"), payload -> keyed("other"));
        commit(queue, List.of("also free"));
        execute("UPDATE " + table + " SET destination = 'nowhere' WHERE id = 2");
        try (Connection connection = pool.getConnection()) {
            Table.on(connection, "outbox", table)
                    .sql("UPDATE " + table + " SET parcel = ? WHERE id = ?", new byte[] {9, 9}, badId)
                    .update();
        }

        assertThat(pass(outbox) + pass(outbox)).isEqualTo(3);

        assertThat(drain(queue)).containsExactlyInAnyOrder("0", "free", "also free");
        assertThat(outbox.backlog().failing()).isEqualTo(2);
        assertThat(column("SELECT last_error FROM " + table + " WHERE failures > 0 ORDER BY id"))
                .satisfiesExactly(
                        error -> assertThat(error).contains("'nowhere' names neither"),
                        error -> assertThat(error).contains("format 9"));
        execute("DELETE FROM " + table + " WHERE failures > 0");
        pass(outbox);
        assertThat(drain(queue)).isEqualTo(numbers(2, 3 * BATCH));
    }

    @Test
    void aRowWhoseDestinationDoesNotSuitItStepsAside() throws SQLException {
        outbox.publish(closeLater(pool.getConnection()), holdfast.topic("events", String.class), "entry");
        commit(queue, List.of("nameless", "free"));
        execute("UPDATE " + table + " SET destination = 'queue jobs' WHERE id = 1");
        execute("UPDATE " + table + " SET destination = 'queue ' WHERE id = 2");

        assertThat(pass(outbox)).isOne();

        assertThat(drain(queue)).containsExactly("free");
        assertThat(outbox.backlog().failing()).isEqualTo(2);
    }

    @Test
    void rowsForAFullQueueWaitInOrderAndBlockNoOtherQueue() throws SQLException {
        JobQueue<String> small =
                holdfast.queue("small", String.class, QueueOptions.defaults().maxLength(7));
        // A relay that honoured this would keep the other queue's rows waiting.
        commit(small, numbers(0, 3 * BATCH), payload -> plain().waitForRoom(Duration.ofDays(1)));
        commit(queue, List.of("free"));

        assertThat(pass(outbox)).isEqualTo(8);
        assertThat(drain(queue)).containsExactly("free");
        assertThat(outbox.backlog().failing()).isZero();

        closeLater(outbox.startRelay());
        List<String> ran = new ArrayList<>();
        eventually().pollInSameThread().until(() -> ran.addAll(drain(small)) && ran.size() == 3 * BATCH);
        assertThat(ran).isEqualTo(numbers(0, 3 * BATCH));
    }

    @Test
    void rowsForABrokenQueueSayWhyAndGoOnceItIsMended() throws SQLException {
        JobQueue<String> broken = holdfast.queue("broken", String.class);
        REDIS.call("SET", name + ":{broken}:jobs", "text");
        commit(broken, numbers(0, 3 * BATCH));
        commit(queue, List.of("free"));

        assertThat(pass(outbox)).isOne();
        assertThat(column("SELECT last_error FROM " + table + " WHERE failures > 0"))
                .singleElement()
                .asString()
                .contains("wrong type");

        REDIS.call("DEL", name + ":{broken}:jobs");
        closeLater(outbox.startRelay());
        eventually().until(() -> outbox.backlog().size() == 0);
        assertThat(drain(broken)).containsExactlyInAnyOrderElementsOf(numbers(0, 3 * BATCH));
    }

    @Test
    void aRelayThatHoldsItsRowsDoesNotHoldUpInserts() throws SQLException {
        commit(queue, List.of("first"));
        DataSource pausing = Tap.before(pool, LOCK_CHECK, connection -> commit(queue, List.of("second")));

        assertThat(pass(Outbox.of(holdfast, pausing, options))).isOne();

        assertThat(outbox.backlog().size()).isOne();
    }

    private void passAndDie(DataSource dying) {
        assertThatThrownBy(() -> pass(Outbox.of(holdfast, dying, options))).hasMessage("died");
    }

    private static int keyOf(String payload) {
        return Integer.parseInt(payload) % 5;
    }

    private static JobOptions plain() {
        return JobOptions.defaults();
    }

    private static JobOptions keyed(String key) {
        return JobOptions.defaults().orderKey(key);
    }
}
