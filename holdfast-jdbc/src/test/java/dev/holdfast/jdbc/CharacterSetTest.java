package dev.holdfast.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** MySQL connections whose character set cannot hold all text, beside one that can. */
@ParameterizedClass
@ValueSource(
        strings = {
            "&characterEncoding=ISO-8859-1",
            "&characterEncoding=ISO-8859-1&characterSetResults=ISO-8859-1&useServerPrepStmts=true",
            "&characterEncoding=GBK&rewriteBatchedStatements=true",
            "&connectionCollation=utf8mb3_general_ci"
        })
class CharacterSetTest {
    private static final AtomicInteger TESTS = new AtomicInteger();
    private static final List<String> TEXTS = List.of("山田", "佐藤", "??", "é", "Ã©", "😀", "😁", "한", "글");

    private final String name = "charset" + TESTS.incrementAndGet();
    private final DataSource unicode = Database.MYSQL.pool();
    private final Inbox inbox = Inbox.of(unicode, InboxOptions.defaults().table(name));

    @Parameter
    String settings;

    private HikariDataSource narrow;

    @BeforeEach
    void connect() throws SQLException {
        narrow = Database.MYSQL.newPool(settings);
        inbox.createSchema();
    }

    @AfterEach
    void disconnect() {
        narrow.close();
    }

    @Test
    void keysAndEffectsStayDistinctAndAreTheSameOnEveryConnection() throws SQLException {
        for (String text : TEXTS) {
            assertThat(record(narrow, "apply", text)).as(text).isTrue();
            assertThat(record(narrow, text, "key")).as(text).isTrue();
        }
        for (String text : TEXTS) {
            for (DataSource source : List.of(narrow, unicode)) {
                assertThat(record(source, "apply", text)).as(text).isFalse();
                assertThat(record(source, text, "key")).as(text).isFalse();
            }
        }
    }

    @Test
    void aRecordThatWasBoundAsTextCountsAndItsWriterFindsOurs() throws SQLException {
        assertThat(recordAsText(narrow, "café", "olé")).isTrue();
        assertThat(recordAsText(unicode, "café", "山田")).isTrue();

        assertThat(record(narrow, "café", "olé")).isFalse();
        assertThat(record(narrow, "café", "山田")).isFalse();
        assertThat(record(narrow, "café", "née")).isTrue();
        assertThat(recordAsText(narrow, "café", "née")).isFalse();
    }

    @Test
    void aRecordWhoseKeyWasLostToQuestionMarksKeepsNoOtherKeyFromItsEffect() throws SQLException {
        assertThat(recordAsText(narrow, "apply", "한")).isTrue();

        assertThat(record(narrow, "apply", "글")).isTrue();
    }

    @Test
    void recordsArePruned() throws SQLException {
        Inbox brief = Inbox.of(narrow, InboxOptions.defaults().table(name).keepFor(Duration.ofMillis(1)));
        try (Transaction transaction = Transaction.begin(narrow)) {
            for (String text : TEXTS) {
                brief.record(transaction.connection(), "apply", text);
            }
            transaction.commit();
        }

        Contract.eventually().until(() -> {
            brief.prune();
            return read("SELECT job_key FROM " + name).isEmpty();
        });
    }

    @Test
    void anOutboxRelaysEachJobToItsOwnQueueAndKeepsAnErrorsText() throws SQLException {
        try (Holdfast holdfast =
                Holdfast.builder().url(Contract.REDIS.url()).namespace(name).build()) {
            String table = name + "_outbox";
            Outbox outbox = Outbox.of(holdfast, narrow, OutboxOptions.defaults().table(table));
            outbox.createSchema();
            Contract.REDIS.call("SET", name + ":{壊}:meta", "not a hash");
            try (Connection connection = narrow.getConnection()) {
                outbox.enqueue(connection, holdfast.queue("壊", String.class), "refused");
                for (String text : TEXTS) {
                    outbox.enqueue(connection, holdfast.queue(text, String.class), text);
                }
            }

            Relay relay = outbox.startRelay();
            try (relay) {
                Contract.eventually()
                        .until(() -> read("SELECT failures > 0 FROM " + table).equals(List.of("1")));
            }

            for (String text : TEXTS) {
                JobQueue<String> queue = holdfast.queue(text, String.class);
                assertThat(Contract.drain(queue)).containsExactly(text);
            }
            assertThat(read("SELECT last_error FROM " + table))
                    .singleElement()
                    .asString()
                    .contains("{壊}");
            assertThat(read("SELECT destination FROM " + table + "_routes WHERE destination > ''"))
                    .hasSize(TEXTS.size() + 1)
                    .contains("queue 山田", "queue 😀");
        }
    }

    private boolean record(DataSource source, String effect, String key) throws SQLException {
        try (Transaction transaction = Transaction.begin(source)) {
            boolean added = inbox.record(transaction.connection(), effect, key);
            transaction.commit();
            return added;
        }
    }

    /** Adds a record as the first release does, in the connection's character set. */
    private boolean recordAsText(DataSource source, String effect, String key) throws SQLException {
        try (Connection connection = source.getConnection();
                PreparedStatement insert = connection.prepareStatement(
                        "INSERT IGNORE INTO " + name + " VALUES (?, ?, UTC_TIMESTAMP(3) + INTERVAL 1 DAY, 1)")) {
            insert.setString(1, effect);
            insert.setString(2, key);
            return insert.executeUpdate() == 1;
        }
    }

    private List<String> read(String query) throws SQLException {
        try (Connection connection = unicode.getConnection()) {
            return Table.on(connection, InboxTable.KIND, name).sql(query).query(row -> row.getString(1));
        }
    }
}
