package dev.holdfast.orders;

import static dev.holdfast.orders.ServiceProcess.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.server.LocalServer;
import dev.holdfast.testsupport.LocalDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Kills the service amid its commits, with Redis up and with Redis down. Of Holdfast it is told only the URL. */
class SigkillTest {
    private static final int ORDERS = 20;

    @TempDir
    Path folder;

    /** The databases are tried side by side, since much of the time is a wait for leases to run out. */
    @Test
    @Timeout(900)
    void killsAndAnOutageOfRedisLoseAndRepeatNothing() throws Exception {
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            for (Future<Server> trial : threads.invokeAll(
                    Stream.of(Server.values()).map(this::trialOn).toList())) {
                trial.get();
            }
        } finally {
            threads.shutdownNow();
        }
    }

    private Callable<Server> trialOn(Server server) {
        return () -> {
            try (LocalDatabase database = server.start();
                    LocalServer redis = LocalServer.start("--appendonly", "yes", "--appendfsync", "always")) {
                new Trial(server, database, redis).run();
            }
            return server;
        };
    }

    private final class Trial {
        private final Set<String> accepted = new HashSet<>();
        private final Server server;
        private final LocalDatabase database;
        private final LocalServer redis;
        private final JdbcTemplate sql;

        Trial(Server server, LocalDatabase database, LocalServer redis) {
            this.server = server;
            this.database = database;
            this.redis = redis;
            this.sql = new JdbcTemplate(new DriverManagerDataSource(database.url()));
        }

        void run() throws IOException {
            killWhileRedisIsUp();
            redis.kill();
            killWhileRedisIsDown();
            redis.restart();
            try (ServiceProcess last = start();
                    Holdfast holdfast = Holdfast.connect(redis.url())) {
                JobQueue<Order> shipping = holdfast.queue("shipping", Order.class);
                last.admit(0, Duration.ZERO);
                List<String> orders = sql.queryForList("SELECT id FROM orders", String.class);
                await(server + " ships every order")
                        .atMost(PATIENCE)
                        .until(() -> count("holdfast_outbox") == 0
                                && shipping.stats().completed() >= orders.size());

                assertThat(orders).as("orders on " + server).containsAll(accepted);
                assertThat(sql.queryForList("SELECT order_id FROM shipments", String.class))
                        .as("shipments on " + server)
                        .containsExactlyInAnyOrderElementsOf(orders);
                assertThat(shipping.stats().enqueued()).as("jobs on " + server).isEqualTo(orders.size());
                assertThat(shipping.audit().problems()).isEmpty();
            }
        }

        private void killWhileRedisIsUp() throws IOException {
            killWhen(() -> count("shipments") >= ORDERS);
        }

        /** The service starts with no Redis, and each order that it takes is a row. */
        private void killWhileRedisIsDown() throws IOException {
            int before = count("orders");
            killWhen(() -> count("orders") >= before + ORDERS);
            assertThat(count("holdfast_outbox")).as("rows on " + server).isGreaterThanOrEqualTo(ORDERS);
        }

        private void killWhen(Callable<Boolean> condition) throws IOException {
            ServiceProcess service = start();
            try (service) {
                service.admit(2, Duration.ofMillis(20));
                await().atMost(PATIENCE)
                        .until(() -> condition.call() || !service.refusals().isEmpty());
            }
            assertThat(service.refusals()).as("statuses on " + server).isEmpty();
            accepted.addAll(service.accepted());
        }

        private ServiceProcess start() throws IOException {
            return new ServiceProcess(
                    folder, "--holdfast.url=" + redis.url(), "--spring.datasource.url=" + database.url());
        }

        private int count(String table) {
            return sql.queryForObject("SELECT COUNT(*) FROM " + table, Integer.class);
        }
    }
}
