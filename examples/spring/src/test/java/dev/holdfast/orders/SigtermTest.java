package dev.holdfast.orders;

import static dev.holdfast.orders.ServiceProcess.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.QueueStats;
import dev.holdfast.server.LocalServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Replaces the service as a deployment would: its process gets SIGTERM, and then another instance takes over. */
class SigtermTest {
    private static final int CUSTOMERS = 4;

    @TempDir
    Path folder;

    @Test
    @Timeout(600)
    void sigtermUnderLoadLosesAndRepeatsNothing() throws Exception {
        try (LocalServer server = LocalServer.start();
                Holdfast holdfast = Holdfast.connect(server.url());
                ServiceProcess service =
                        new ServiceProcess(folder, settings(server, "--holdfast.worker.concurrency=4"))) {
            JobQueue<Order> shipping = holdfast.queue("shipping", Order.class);
            service.admit(CUSTOMERS, Duration.ZERO);
            await().atMost(PATIENCE)
                    .until(shipping::stats, now -> now.completed() >= 20 && now.active() > 0 && now.ready() >= 50);

            assertThat(service.terminate()).as("the status after SIGTERM").isEqualTo(143);
            List<String> committed = column("SELECT id FROM orders");
            assertThat(committed).containsAll(service.accepted());
            assertThat(shipping.stats().active())
                    .as("jobs left in the dead process's hands")
                    .isZero();
            assertThat(shipping.stats().ready())
                    .as("jobs left for the next process")
                    .isPositive();

            try (ConfigurableApplicationContext next = SpringApplication.run(
                    OrderService.class, settings(server, "--spring.main.web-application-type=none"))) {
                await().atMost(PATIENCE).until(() -> shipping.stats().completed() >= committed.size());
            }

            assertThat(column("SELECT order_id FROM shipments")).containsExactlyInAnyOrderElementsOf(committed);
            assertThat(column("SELECT destination FROM holdfast_outbox")).isEmpty();
            QueueStats stats = shipping.stats();
            assertThat(List.of(stats.enqueued(), stats.completed())).containsOnly((long) committed.size());
            // The inbox would hide a repeat from the table, but not from these.
            assertThat(List.of(stats.duplicatesSkipped(), stats.retried(), stats.rescued()))
                    .containsOnly(0L);
            assertThat(shipping.audit().problems()).isEmpty();
        }
    }

    private String[] settings(LocalServer server, String... more) {
        Stream<String> shared = Stream.of(
                "--spring.data.redis.url=" + server.url(),
                "--logging.level.dev.holdfast.orders.Shipping=warn",
                "--spring.datasource.username=sa",
                "--spring.datasource.url=" + databaseUrl());
        return Stream.concat(shared, Stream.of(more)).toArray(String[]::new);
    }

    /** H2 would otherwise close itself in a shutdown hook of its own, under the running jobs. */
    private String databaseUrl() {
        return "jdbc:h2:file:" + folder.resolve("orders") + ";DB_CLOSE_ON_EXIT=FALSE";
    }

    private List<String> column(String query) {
        return JdbcClient.create(new DriverManagerDataSource(databaseUrl(), "sa", ""))
                .sql(query)
                .query(String.class)
                .list();
    }
}
