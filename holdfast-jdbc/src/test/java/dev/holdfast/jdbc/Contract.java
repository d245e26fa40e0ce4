package dev.holdfast.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.Claim;
import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.server.LocalServer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each test on every database. The servers are shared, and a test has a namespace and tables of its own. */
@ParameterizedClass
@MethodSource("dev.holdfast.jdbc.Database#underTest")
@Timeout(180)
abstract class Contract {
    static final LocalServer REDIS = LocalServer.start();

    private static final AtomicInteger TESTS = new AtomicInteger();

    /** The test's namespace, and the start of its tables' names. */
    final String name = "t" + TESTS.incrementAndGet();

    private final Deque<AutoCloseable> resources = new ArrayDeque<>();

    @Parameter
    Database database;

    DataSource pool;
    Holdfast holdfast;
    JobQueue<String> queue;

    @BeforeEach
    final void connect() {
        pool = database.pool();
        holdfast = Holdfast.builder().url(REDIS.url()).namespace(name).build();
        queue = holdfast.queue("jobs", String.class);
    }

    @AfterEach
    final void closeAndAudit() throws Exception {
        try (Holdfast last = holdfast) {
            while (!resources.isEmpty()) {
                resources.pop().close();
            }
            for (String used : last.queueNames()) {
                assertThat(last.queue(used, byte[].class).audit().problems()).isEmpty();
            }
        }
    }

    static ConditionFactory eventually() {
        return Awaitility.await()
                .atMost(Duration.ofMinutes(1))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .dontCatchUncaughtExceptions();
    }

    static List<String> numbers(int from, int to) {
        return IntStream.range(from, to).mapToObj(Integer::toString).toList();
    }

    /** Completes all the ready jobs, and returns their payloads in order. */
    static List<String> drain(JobQueue<String> queue) {
        List<String> payloads = new ArrayList<>();
        List<Claim<String>> claims;
        do {
            claims = queue.claim(1_000, Duration.ZERO);
            claims.forEach(claim -> payloads.add(claim.job().payload()));
            claims.forEach(Claim::complete);
        } while (!claims.isEmpty());
        return payloads;
    }

    <C extends AutoCloseable> C closeLater(C resource) {
        resources.push(resource);
        return resource;
    }

    Connection begin() throws SQLException {
        Connection connection = closeLater(pool.getConnection());
        connection.setAutoCommit(false);
        return connection;
    }

    void execute(String sql) throws SQLException {
        try (Connection connection = pool.getConnection()) {
            execute(connection, sql);
        }
    }

    static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    List<String> column(String sql) throws SQLException {
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            List<String> values = new ArrayList<>();
            while (rows.next()) {
                values.add(rows.getString(1));
            }
            return values;
        }
    }
}
