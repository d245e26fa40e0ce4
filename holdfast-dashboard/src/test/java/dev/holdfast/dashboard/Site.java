package dev.holdfast.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.PermanentFailure;
import dev.holdfast.Source;
import dev.holdfast.Worker;
import dev.holdfast.server.LocalServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.UnaryOperator;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A dashboard on loopback over a real server, which is empty before each test and audited after it. */
final class Site implements BeforeEachCallback, AfterEachCallback {
    // Shared by all tests. The server closes itself when the JVM exits.
    private static final LocalServer SERVER = LocalServer.start();
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final JsonMapper JSON = new JsonMapper();

    private final Deque<AutoCloseable> resources = new ArrayDeque<>();
    private Holdfast holdfast;
    private DashboardServer dashboard;

    @Override
    public void beforeEach(ExtensionContext context) {
        SERVER.call("FLUSHALL");
        holdfast = closeLater(Holdfast.connect(SERVER.url()));
    }

    @Override
    public void afterEach(ExtensionContext context) throws Exception {
        try {
            assertThat(holdfast.queueNames())
                    .allMatch(name -> queue(name).audit().isClean());
        } finally {
            while (!resources.isEmpty()) {
                resources.pop().close();
            }
        }
    }

    static ConditionFactory eventually() {
        return Awaitility.await()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50))
                .atMost(Duration.ofSeconds(60));
    }

    static String encode(String text) {
        return URLEncoder.encode(text, UTF_8);
    }

    LocalServer redis() {
        return SERVER;
    }

    Holdfast holdfast() {
        return holdfast;
    }

    JobQueue<String> queue(String name) {
        return holdfast.queue(name, String.class);
    }

    <C extends AutoCloseable> C closeLater(C resource) {
        resources.push(resource);
        return resource;
    }

    /** Starts the dashboard that the other methods call. Without this, they start one with default settings. */
    void start(UnaryOperator<Dashboard.Builder> settings) {
        start(holdfast, settings);
    }

    void start(Holdfast connection, UnaryOperator<Dashboard.Builder> settings) {
        dashboard = closeLater(settings.apply(Dashboard.builder(connection)).start(0));
    }

    URI uri(String relative) {
        if (dashboard == null) {
            start(builder -> builder);
        }
        return dashboard.uri().resolve(relative);
    }

    /** Makes a dead letter of each payload, with the payload as the message. */
    JobQueue<String> kill(String queueName, List<String> payloads) {
        JobQueue<String> queue = queue(queueName);
        queue.enqueueAll(payloads);
        failNext(queue, payloads.size());
        return queue;
    }

    void failNext(Source<String> source, int jobs) {
        long dead = source.deadLetters().count() + jobs;
        try (Worker worker = holdfast.worker()
                .concurrency(200)
                .handle(source, job -> {
                    throw new PermanentFailure(job.payload());
                })
                .start()) {
            eventually().until(() -> source.deadLetters().count() == dead);
        }
    }

    HttpResponse<String> get(String relative, String... headers) {
        return send(HttpRequest.newBuilder(uri(relative)), headers);
    }

    HttpResponse<String> post(String relative, String form, String... headers) {
        return send(HttpRequest.newBuilder(uri(relative)).POST(HttpRequest.BodyPublishers.ofString(form)), headers);
    }

    /** Posts as a program does. */
    HttpResponse<String> act(String relative) {
        return post("api/" + relative, "", "X-Requested-With", "test");
    }

    JsonNode json(String relative) {
        HttpResponse<String> response = get("api/" + relative);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        try {
            return JSON.readTree(response.body());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static HttpResponse<String> send(HttpRequest.Builder request, String... headers) {
        if (headers.length > 0) {
            request.headers(headers);
        }
        return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }
}
