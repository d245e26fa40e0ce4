package dev.holdfast.system.transfer;

import com.zaxxer.hikari.HikariDataSource;
import dev.holdfast.Handler;
import dev.holdfast.Holdfast;
import dev.holdfast.Job;
import dev.holdfast.JobQueue;
import dev.holdfast.jdbc.Inbox;
import dev.holdfast.jdbc.Outbox;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;

/** The program of a producer, a relay or a worker. Its settings are system properties, which {@link RoleProcesses} sets. */
final class TransferMain {
    static final String READY = "Ready.";
    static final int LANES = 2;
    static final int HALTED = 70;

    private final HikariDataSource pool = new HikariDataSource();
    private final Holdfast holdfast = Holdfast.connect(System.getProperty("redis"));
    private final JobQueue<String> queue = holdfast.queue(System.getProperty("queue"), String.class);
    private final Outbox outbox = Outbox.of(holdfast, pool);

    /** At zero, the process halts at the worst moment for its role. */
    private final AtomicInteger fuse = new AtomicInteger(Integer.getInteger("fuse"));

    private TransferMain() {
        pool.setJdbcUrl(System.getProperty("database"));
        pool.setMinimumIdle(0);
        pool.setMaximumPoolSize(4);
    }

    public static void main(String[] args) throws SQLException {
        new Thread(TransferMain::endWithTheTest).start();
        TransferMain main = new TransferMain();
        switch (Role.valueOf(System.getProperty("role"))) {
            case PRODUCER -> main.produce(Integer.getInteger("lane"));
            case RELAY -> main.relay();
            case WORKER -> main.work(Boolean.getBoolean("inbox"));
        }
    }

    private void produce(int lane) throws SQLException {
        try (Connection connection = pool.getConnection();
                Statement query = connection.createStatement();
                ResultSet last =
                        query.executeQuery("SELECT COALESCE(MAX(number), %d) FROM requested WHERE number %% %d = %d"
                                .formatted(lane - LANES, LANES, lane));
                PreparedStatement request =
                        connection.prepareStatement("INSERT INTO requested VALUES (?) ON CONFLICT DO NOTHING")) {
            last.next();
            connection.setAutoCommit(false);
            System.out.println(READY);
            for (int number = last.getInt(1) + LANES; number < Transfer.NUMBERS; number += LANES) {
                request.setInt(1, number);
                // The last commit of a killed producer may land after its successor has looked.
                if (request.executeUpdate() == 1) {
                    outbox.enqueue(connection, queue, Integer.toString(number));
                }
                burn();
                if (Transfer.of(number).commits()) {
                    connection.commit();
                } else {
                    connection.rollback();
                }
            }
        }
    }

    private void relay() throws SQLException {
        Outbox.of(holdfast, new BeforeDelete(pool, this::burn).dataSource()).startRelay();
        System.out.println(READY);
    }

    private void work(boolean withInbox) {
        Handler<String> handler = withInbox ? Inbox.of(pool).once("transfer", TransferMain::apply) : this::applyBare;
        holdfast.worker()
                .concurrency(4)
                .lease(Duration.ofSeconds(3))
                .handle(queue, job -> {
                    handler.handle(job);
                    burn();
                })
                .start();
        System.out.println(READY);
    }

    private void applyBare(Job<String> job) throws SQLException {
        try (Connection connection = pool.getConnection()) {
            connection.setAutoCommit(false);
            apply(job, connection);
            connection.commit();
        }
    }

    private static void apply(Job<String> job, Connection connection) throws SQLException {
        Transfer.of(Integer.parseInt(job.payload())).apply(connection);
    }

    private void burn() {
        if (fuse.decrementAndGet() == 0) {
            Runtime.getRuntime().halt(HALTED);
        }
    }

    /** The input ends when the test's JVM does, however that ends. */
    private static void endWithTheTest() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }
}
