package app;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.dashboard.Dashboard;
import dev.holdfast.dashboard.DashboardServer;
import dev.holdfast.jdbc.Inbox;
import dev.holdfast.micrometer.JobMetrics;
import dev.holdfast.micrometer.JobTracing;
import dev.holdfast.testkit.HoldfastKit;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.regex.Pattern;
import org.h2.jdbcx.JdbcDataSource;

/** Runs a job that fails once, through Micrometer, the inbox and the test kit, and then walks the dashboard. */
public final class Main {
    private static final Pattern LINK = Pattern.compile("(?:href|src)=\"([^\"#:]+)[\"#]");

    public static void main(String[] args) throws Exception {
        JdbcDataSource database = new JdbcDataSource();
        database.setURL("jdbc:h2:mem:app;DB_CLOSE_DELAY=-1");
        Inbox inbox = Inbox.of(database);
        inbox.createSchema();

        MeterRegistry registry = new SimpleMeterRegistry();
        JobMetrics metrics = new JobMetrics(registry);
        Holdfast.Builder builder = Holdfast.builder()
                .listener(metrics)
                .interceptor(metrics)
                .interceptor(new JobTracing(ObservationRegistry.create()));

        try (HoldfastKit kit = HoldfastKit.start();
                Holdfast holdfast = kit.attach(builder).build()) {
            JobQueue<String> emails = holdfast.queue("emails", String.class);
            holdfast.worker()
                    .handle(emails, inbox.once("send", (job, connection) -> {
                        if (job.attempt() == 1) {
                            throw new IOException("The mail server is down.");
                        }
                    }))
                    .start();
            emails.enqueue("Welcome");
            kit.advance(Duration.ofMinutes(1));

            emails.enqueue("One for the dashboard to show");
            try (DashboardServer server = Dashboard.builder(holdfast).start(0)) {
                fetchAllThatIsLinked(server.uri());
            }
            if (emails.stats().completed() == 1) {
                System.out.println("Sent at attempt "
                        + registry.get("holdfast.run").timer().count());
            }
        }
    }

    /** Templates, assets and JSON each reach into the module in their own way. A status other than 2xx throws. */
    private static void fetchAllThatIsLinked(URI root) throws IOException {
        Queue<String> paths = new ArrayDeque<>(List.of("./", "api/jobs?queue=emails", "metrics"));
        Set<String> seen = new HashSet<>(paths);
        while (!paths.isEmpty()) {
            try (InputStream page = root.resolve(paths.remove()).toURL().openStream()) {
                LINK.matcher(new String(page.readAllBytes(), UTF_8))
                        .results()
                        .map(link -> link.group(1).replace("&amp;", "&"))
                        .filter(seen::add)
                        .forEach(paths::add);
            }
        }
        if (seen.stream().noneMatch(path -> path.contains("htmx"))) {
            throw new IllegalStateException("The walk ended early: " + seen);
        }
    }
}
