package dev.holdfast.examples;

import dev.holdfast.Handler;
import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.guard.Guard;
import dev.holdfast.jdbc.Inbox;
import dev.holdfast.jdbc.Outbox;
import dev.holdfast.jdbc.Relay;
import java.io.PrintStream;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import org.h2.jdbcx.JdbcConnectionPool;

/** A payment that is sent twice and one that is rolled back, through an outbox and an inbox on H2. */
final class Payments {
    private Payments() {}

    record Payment(String id, int cents) {}

    static void run(String url, PrintStream out) throws InterruptedException, SQLException {
        JdbcConnectionPool dataSource = JdbcConnectionPool.create("jdbc:h2:mem:payments", "", "");
        try (Connection setup = dataSource.getConnection();
                Statement sql = setup.createStatement();
                Holdfast holdfast = Holdfast.connect(url)) {
            sql.execute("CREATE TABLE till (cents INT) AS SELECT 0");
            JobQueue<Payment> payments = holdfast.queue("payments", Payment.class);

            Outbox outbox = Outbox.of(holdfast, dataSource);
            outbox.createSchema();
            Relay relay = outbox.startRelay();

            try (Connection connection = dataSource.getConnection()) {
                connection.setAutoCommit(false);
                outbox.enqueue(connection, payments, new Payment("p-1", 500));
                connection.commit();

                outbox.enqueue(connection, payments, new Payment("p-2", 900));
                connection.rollback(); // This one never runs.
            }
            payments.enqueue(new Payment("p-1", 500)); // The customer clicks again.

            Inbox inbox = Inbox.of(dataSource);
            inbox.createSchema();
            Handler<Payment> book = inbox.once("book", Payment::id, (job, connection) -> {
                try (PreparedStatement add = connection.prepareStatement("UPDATE till SET cents = cents + ?")) {
                    add.setInt(1, job.payload().cents());
                    add.executeUpdate();
                }
            });
            holdfast.worker().handle(payments, book).start();

            Examples.waitUntil(() -> payments.stats().completed() == 2);
            relay.close();
            try (ResultSet till = sql.executeQuery("SELECT cents FROM till")) {
                till.next();
                out.println("In the till: " + till.getInt(1));
            }
            out.println("Duplicates skipped: " + payments.stats().duplicatesSkipped());
            sendReceipts(holdfast, out);
        } finally {
            dataSource.dispose();
        }
    }

    private static void sendReceipts(Holdfast holdfast, PrintStream out) throws InterruptedException {
        JobQueue<Payment> receipts = holdfast.queue("receipts", Payment.class);
        receipts.enqueue(new Payment("p-1", 500));
        receipts.enqueue(new Payment("p-1", 500));

        Guard guard = holdfast.guard("receipt", Duration.ofDays(1));
        Handler<Payment> send = guard.once(Payment::id, job -> out.println("Receipt for " + job.payload()));
        holdfast.worker().handle(receipts, send).start();

        Examples.waitUntil(() -> receipts.stats().isDrained());
    }
}
