package dev.holdfast.jdbc;

import dev.holdfast.JobOptions;
import dev.holdfast.JobQueue;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.StringTokenizer;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;

/** An outbox with small batches, and ways to move its rows by hand. */
abstract class OutboxContract extends Contract {
    static final int BATCH = 10;

    final String table = name + "_outbox";
    final OutboxOptions options =
            OutboxOptions.defaults().table(table).batchSize(BATCH).pollInterval(Duration.ofMillis(10));
    Outbox outbox;

    @BeforeEach
    final void createTables() throws SQLException {
        outbox = Outbox.of(holdfast, pool, options);
        outbox.createSchema();
    }

    /** Makes one pass as a new relay, and returns how many rows it moved. */
    static long pass(Outbox outbox) throws SQLException {
        return outbox.forwarder().pass(() -> false);
    }

    void commit(JobQueue<String> to, List<String> payloads) throws SQLException {
        commit(to, payloads, payload -> JobOptions.defaults());
    }

    void commit(JobQueue<String> to, List<String> payloads, Function<String, JobOptions> options) throws SQLException {
        try (Connection connection = pool.getConnection()) {
            connection.setAutoCommit(false);
            outbox.enqueueAll(connection, to, payloads, options);
            connection.commit();
        }
    }

    int markers() {
        return REDIS.call("HVALS", name + ":{jobs}:markers").stream()
                .mapToInt(lot -> new StringTokenizer(lot).countTokens())
                .sum();
    }
}
