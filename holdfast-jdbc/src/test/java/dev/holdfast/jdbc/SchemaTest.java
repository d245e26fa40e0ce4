package dev.holdfast.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class SchemaTest extends Contract {

    @Test
    void aMissingTableNamesTheFileThatMakesIt() throws Exception {
        Inbox inbox = Inbox.of(pool);
        Outbox outbox = Outbox.of(holdfast, pool);
        String inboxFile = file("inbox");
        String outboxFile = file("outbox");

        assertNames(inboxFile, () -> inbox.record(begin(), "effect", "key"));
        assertNames(inboxFile, inbox::prune);
        assertNames(outboxFile, () -> outbox.enqueue(begin(), queue, "a"));
        assertNames(outboxFile, outbox::backlog);
        assertNames(outboxFile, outbox::startRelay);

        run(inboxFile);
        run(outboxFile);
        assertWorks(inbox, outbox);
    }

    @Test
    void manyMayCreateTheTablesAtOnceInASchemaOfTheirOwn() throws Exception {
        execute("CREATE SCHEMA " + name);
        Inbox inbox = Inbox.of(pool, InboxOptions.defaults().table(name + "." + "i".repeat(48)));
        Outbox outbox = Outbox.of(holdfast, pool, OutboxOptions.defaults().table(name + "." + "o".repeat(48)));
        Callable<Void> create = () -> {
            inbox.createSchema();
            outbox.createSchema();
            return null;
        };

        ExecutorService threads = Executors.newCachedThreadPool();
        closeLater(threads::shutdown);
        for (Future<Void> created : threads.invokeAll(Collections.nCopies(4, create))) {
            created.get();
        }

        assertWorks(inbox, outbox);
    }

    @Test
    void badOptionsAreRefusedWithTheLimit() {
        for (String table : List.of("", "1st", "a b", "a;DROP TABLE b", "\"a\"", "a.b.c", "a\n", "x".repeat(49))) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> InboxOptions.defaults().table(table))
                    .withMessageContaining("48 letters");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> OutboxOptions.defaults().table(table));
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> InboxOptions.defaults().keepFor(Duration.ZERO));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> OutboxOptions.defaults().batchSize(0));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> OutboxOptions.defaults().pollInterval(Duration.ofDays(1)));
    }

    private void assertWorks(Inbox inbox, Outbox outbox) throws SQLException {
        Connection connection = begin();
        assertThat(inbox.record(connection, "effect", "key")).isTrue();
        outbox.enqueue(connection, queue, "a");
        connection.commit();
        assertThat(OutboxContract.pass(outbox)).isOne();
    }

    private static void assertNames(String file, ThrowingCallable call) {
        assertThatThrownBy(call).isInstanceOf(SQLException.class).hasMessageContaining(file);
    }

    private String file(String kind) throws SQLException {
        return "dev/holdfast/jdbc/schema/" + Dialect.of(begin()).folder() + "/" + kind + ".sql";
    }

    /** Runs a file as a tool for migrations would, with its comments. */
    private void run(String file) throws IOException, SQLException {
        try (InputStream in = getClass().getResourceAsStream("/" + file)) {
            for (String statement : new String(in.readAllBytes(), UTF_8).strip().split(";", 0)) {
                execute(statement);
            }
        }
    }
}
