package dev.holdfast.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.holdfast.GroupOptions;
import dev.holdfast.JobQueue;
import dev.holdfast.QueueOptions;
import dev.holdfast.Topic;
import dev.holdfast.TopicOptions;
import dev.holdfast.server.LocalServer;
import dev.holdfast.server.ServerSettings;
import io.micrometer.core.instrument.MeterRegistry;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.test.util.ReflectionTestUtils;
import org.springframework.transaction.annotation.Transactional;

class RedisDownAtStartTest {
    private final HttpClient browser = HttpClient.newHttpClient();

    static class Orders {
        private final JobQueue<String> shipping;
        private final Topic<String> events;

        Orders(@QueueName("shipping") JobQueue<String> shipping, @TopicName("events") Topic<String> events) {
            this.shipping = shipping;
            this.events = events;
        }

        @Transactional
        public void place(String order) {
            shipping.enqueue("ship " + order);
            events.publish("placed " + order);
        }

        public QueueOptions options() {
            return shipping.options();
        }
    }

    static class Handlers {
        final List<String> handled = new CopyOnWriteArrayList<>();

        @JobHandler(queue = "shipping")
        void ship(String job) {
            handled.add(job);
        }

        @JobHandler(topic = "events", group = "billing", startAt = GroupOptions.NOW)
        void bill(String entry) {
            handled.add(entry);
        }

        @JobHandler(queue = "reports")
        @JobSchedule(every = "1h")
        void report() {}

        @JobHandler(queue = "mail", list = "mail:outgoing")
        void mail(String item) {
            handled.add(item);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    @Import({Database.class, Orders.class, Handlers.class})
    static class Shop {
        @Bean
        @QueueName("shipping")
        QueueOptions shippingOptions() {
            return QueueOptions.defaults().maxActive(1);
        }

        @Bean
        @TopicName("events")
        TopicOptions eventOptions() {
            return TopicOptions.defaults().maxAge(Duration.ofDays(1));
        }

        @Bean
        SecurityFilterChain security(HttpSecurity http) throws Exception {
            return http.authorizeHttpRequests(requests -> requests.anyRequest().permitAll())
                    .build();
        }
    }

    private HttpResponse<String> get(ApplicationContext app, String path) throws Exception {
        String port = app.getEnvironment().getProperty("local.server.port");
        return browser.send(
                HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    private static String health(ApplicationContext app) {
        Object health = ReflectionTestUtils.invokeMethod(app.getBean("holdfastHealthIndicator"), "health");
        return String.valueOf(health);
    }

    /** Its timeout is so long that a start which waited for it would never end in time. */
    private static ApplicationContextRunner patientWith(LocalServer server) {
        return Apps.unconnected().withPropertyValues("holdfast.url=" + server.url(), "holdfast.timeout=10m");
    }

    @Test
    void theApplicationStartsTakesWorkAndCatchesUp() throws Exception {
        try (LocalServer server = LocalServer.start()) {
            server.kill();
            try (ConfigurableApplicationContext app = new SpringApplicationBuilder(Shop.class)
                    .properties(
                            "server.address=127.0.0.1",
                            "server.port=0",
                            "spring.flyway.enabled=false",
                            "spring.data.redis.url=" + server.url(),
                            "management.endpoint.health.probes.enabled=true",
                            "management.endpoint.health.show-details=always",
                            "holdfast.timeout=10m",
                            "holdfast.dashboard.enabled=true")
                    .run()) {
                Orders orders = app.getBean(Orders.class);
                List<String> handled = app.getBean(Handlers.class).handled;
                orders.place("1");
                orders.place("2");

                HttpResponse<String> worker = get(app, "/actuator/health/holdfast");
                assertThat(worker.statusCode()).isEqualTo(503);
                assertThat(worker.body()).contains("CUT_OFF", "cannot be reached");
                assertThat(get(app, "/actuator/health/readiness").statusCode()).isEqualTo(200);
                assertThat(get(app, "/actuator/health/liveness").statusCode()).isEqualTo(200);

                server.restart();
                server.call("RPUSH", "mail:outgoing", "letter");

                await().until(() -> handled.size() == 5);
                assertThat(handled).containsExactlyInAnyOrder("ship 1", "ship 2", "placed 1", "placed 2", "letter");
                assertThat(orders.options().maxActive()).hasValue(1);
                await().until(() -> get(app, "/actuator/health/holdfast").statusCode() == 200);
                await().until(() -> app.getBean(MeterRegistry.class).getMeters().stream()
                        .anyMatch(meter -> meter.getId().getTags().toString().contains("shipping")));
            }
        }
    }

    @Test
    void aProcessWithNoWorkerIsUpForAsLongAsItsOutboxCanTakeWork() {
        try (LocalServer server = LocalServer.start()) {
            server.kill();

            patientWith(server)
                    .withUserConfiguration(Database.class, Orders.class)
                    .run(app -> {
                        assertThat(health(app)).startsWith("UP").contains("cannot be reached");
                        server.restart();
                        await().until(() -> !health(app).contains("cannot be reached"));
                    });
            server.kill();
            patientWith(server)
                    .run(app -> assertThat(health(app)).startsWith("DOWN").contains("cannot be reached"));
        }
    }

    @Test
    void aPasswordThatIsRefusedOnlyAfterTheStartShowsInTheHealth() {
        try (LocalServer server = LocalServer.start(ServerSettings.of().password("secret"))) {
            server.kill();

            patientWith(server)
                    .withUserConfiguration(Database.class, Orders.class)
                    .run(app -> {
                        server.restart();

                        await().untilAsserted(() ->
                                assertThat(health(app)).startsWith("DOWN").contains("needs a password"));
                    });
        }
    }

    @Test
    void aMalformedUrlStopsTheStartAndACustomizerCanRequireRedis() {
        Apps.unconnected()
                .withPropertyValues("holdfast.url=redis:/127.0.0.1")
                .run(app -> assertThat(app).getFailure().hasMessageContaining("must look like"));
        try (LocalServer server = LocalServer.start()) {
            server.kill();

            patientWith(server)
                    .withBean(HoldfastCustomizer.class, () -> builder -> builder.requireRedisAtStart(true))
                    .run(app -> assertThat(app).getFailure().hasMessageContaining("cannot be reached"));
        }
    }
}
