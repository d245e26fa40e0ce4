package dev.holdfast.orders;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.QueueStats;
import dev.holdfast.server.LocalServer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Replaces the service as a deployment would: its process gets SIGTERM, and then another instance takes over. */
class SigtermTest {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final Pattern READY =
            Pattern.compile("started on port (\\d+).*Started OrderService", Pattern.DOTALL);
    private static final int CUSTOMERS = 4;

    private final Set<String> accepted = ConcurrentHashMap.newKeySet();
    private final ExecutorService customers = Executors.newCachedThreadPool();
    private Process service;

    @TempDir
    Path folder;

    @AfterEach
    void endEverything() {
        customers.shutdownNow();
        if (service != null) {
            service.destroyForcibly().onExit().join();
        }
    }

    @Test
    @Timeout(600)
    void sigtermUnderLoadLosesAndRepeatsNothing() throws Exception {
        try (LocalServer server = LocalServer.start();
                Holdfast holdfast = Holdfast.connect(server.url())) {
            JobQueue<Order> shipping = holdfast.queue("shipping", Order.class);
            service = start(settings(server, "--server.port=0", "--holdfast.worker.concurrency=2"));
            URI orders = URI.create("http://127.0.0.1:" + port() + "/orders");
            List<CompletableFuture<Void>> load = IntStream.range(0, CUSTOMERS)
                    .mapToObj(customer -> CompletableFuture.runAsync(() -> orderUntilRefused(orders), customers))
                    .toList();
            await().atMost(PATIENCE)
                    .until(shipping::stats, now -> now.completed() >= 20 && now.active() > 0 && now.ready() >= 50);

            service.destroy();
            assertThat(service.waitFor()).as("the status after SIGTERM").isEqualTo(143);
            load.forEach(CompletableFuture::join);
            List<String> committed = column("SELECT id FROM orders");
            assertThat(committed).containsAll(accepted);
            assertThat(shipping.stats().active())
                    .as("jobs left in the dead process's hands")
                    .isZero();
            assertThat(shipping.stats().ready())
                    .as("jobs left for the next process")
                    .isPositive();

            try (ConfigurableApplicationContext next = SpringApplication.run(
                    OrderService.class,
                    settings(server, "--spring.main.web-application-type=none", "--holdfast.worker.concurrency=8"))) {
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

    private void orderUntilRefused(URI orders) {
        HttpClient client =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        try {
            while (true) {
                String id = UUID.randomUUID().toString();
                HttpRequest request = HttpRequest.newBuilder(orders)
                        .header("Content-Type", "application/json")
                        .POST(HttpRequest.BodyPublishers.ofString("{\"id\":\"" + id + "\",\"item\":\"Anchor\"}"))
                        .build();
                if (client.send(request, HttpResponse.BodyHandlers.discarding()).statusCode() != 200) {
                    return;
                }
                accepted.add(id);
            }
        } catch (IOException | InterruptedException gone) {
            // The service has stopped listening.
        }
    }

    private Process start(String... settings) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                OrderService.class.getName()));
        command.addAll(List.of(settings));
        return new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log().toFile())
                .start();
    }

    private String[] settings(LocalServer server, String... more) {
        Stream<String> shared = Stream.of(
                "--spring.data.redis.url=" + server.url(),
                "--logging.level.dev.holdfast.orders.Shipping=warn",
                "--spring.datasource.username=sa",
                "--spring.datasource.url=" + databaseUrl());
        return Stream.concat(shared, Stream.of(more)).toArray(String[]::new);
    }

    private Path log() {
        return folder.resolve("service.log");
    }

    private String port() {
        return await().atMost(PATIENCE)
                .until(() -> READY.matcher(Files.readString(log())), Matcher::find)
                .group(1);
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
