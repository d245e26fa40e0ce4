package dev.holdfast.orders;

import static org.awaitility.Awaitility.await;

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
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The order service in a process of its own, with customers who order until it is gone. Closing sends SIGKILL. */
final class ServiceProcess implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofMinutes(3);

    private static final Pattern READY =
            Pattern.compile("started on port (\\d+).*Started OrderService", Pattern.DOTALL);

    private final Set<String> accepted = ConcurrentHashMap.newKeySet();
    private final Set<Integer> refusals = ConcurrentHashMap.newKeySet();
    private final List<Thread> customers = new ArrayList<>();
    private final Path log;
    private final Process process;

    ServiceProcess(Path folder, String... settings) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                // A start is mostly the loading of classes, which the other tests have verified.
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:-BytecodeVerificationRemote",
                "-cp",
                System.getProperty("java.class.path"),
                OrderService.class.getName(),
                "--server.port=0"));
        command.addAll(List.of(settings));
        log = Files.createTempFile(folder, "service", ".log");
        process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
    }

    /** Waits until the service listens. Each customer then places one order after another, with a pause between. */
    void admit(int count, Duration pause) {
        String port = await().atMost(PATIENCE)
                .failFast(() -> {
                    if (!process.isAlive()) {
                        throw new AssertionError("The service has ended: " + Files.readString(log));
                    }
                })
                .until(() -> READY.matcher(Files.readString(log)), Matcher::find)
                .group(1);
        URI orders = URI.create("http://127.0.0.1:" + port + "/orders");
        for (int i = 0; i < count; i++) {
            Thread customer = new Thread(() -> orderUntilRefused(orders, pause), "customer");
            customers.add(customer);
            customer.start();
        }
    }

    /** Returns the ids of the orders that were answered with 200. */
    Set<String> accepted() {
        return accepted;
    }

    /** Returns every other status that a customer got. */
    Set<Integer> refusals() {
        return refusals;
    }

    /** Sends SIGTERM, and returns the exit status. */
    int terminate() throws InterruptedException {
        process.destroy();
        process.waitFor();
        close();
        return process.exitValue();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        await().atMost(PATIENCE).until(() -> customers.stream().noneMatch(Thread::isAlive));
    }

    private void orderUntilRefused(URI orders, Duration pause) {
        HttpClient client =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        try {
            while (true) {
                String id = UUID.randomUUID().toString();
                HttpRequest request = HttpRequest.newBuilder(orders)
                        .header("Content-Type", "application/json")
                        .POST(HttpRequest.BodyPublishers.ofString("{\"id\":\"" + id + "\",\"item\":\"Anchor\"}"))
                        .build();
                int status = client.send(request, HttpResponse.BodyHandlers.discarding())
                        .statusCode();
                if (status != 200) {
                    refusals.add(status);
                    return;
                }
                accepted.add(id);
                Thread.sleep(pause.toMillis());
            }
        } catch (IOException | InterruptedException gone) {
            // The service has stopped listening.
        }
    }
}
