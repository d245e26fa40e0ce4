package dev.holdfast.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.dashboard.Dashboard;
import dev.holdfast.server.LocalServer;
import java.net.CookieManager;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.boot.web.servlet.ServletRegistrationBean;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.crypto.bcrypt.BCryptPasswordEncoder;
import org.springframework.security.crypto.password.PasswordEncoder;
import org.springframework.security.provisioning.InMemoryUserDetailsManager;
import org.springframework.security.web.SecurityFilterChain;

/** The actuator and the dashboard in a whole application, with a real web server and Spring Security. */
class WebTest {
    private static final String DASHBOARD = "/ops/jobs/";

    private static LocalServer server;
    private static ConfigurableApplicationContext app;

    private final HttpClient browser =
            HttpClient.newBuilder().cookieHandler(new CookieManager()).build();

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    static class Shop {
        @JobHandler(queue = "emails")
        void send() {}

        /** It lets everybody through, so that the dashboard's own check is what is tested. */
        @Bean
        SecurityFilterChain security(HttpSecurity http) throws Exception {
            return http.authorizeHttpRequests(requests -> requests.anyRequest().permitAll())
                    .httpBasic(Customizer.withDefaults())
                    .build();
        }

        @Bean
        PasswordEncoder encoder() {
            return new BCryptPasswordEncoder(4);
        }

        @Bean
        UserDetailsService users(PasswordEncoder encoder) {
            String password = encoder.encode("secret");
            return new InMemoryUserDetailsManager(
                    User.withUsername("customer")
                            .password(password)
                            .roles("CUSTOMER")
                            .build(),
                    User.withUsername("reader")
                            .password(password)
                            .roles("HOLDFAST_READ")
                            .build(),
                    User.withUsername("operator")
                            .password(password)
                            .roles("HOLDFAST_WRITE")
                            .build());
        }
    }

    @BeforeAll
    static void start() {
        server = LocalServer.start();
        try (Holdfast other = Holdfast.connect(server.url())) {
            other.queue("elsewhere", String.class).enqueue("for the first survey to find");
        }
        app = new SpringApplicationBuilder(Shop.class)
                .properties(
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "server.servlet.context-path=/shop",
                        "spring.data.redis.url=" + server.url(),
                        "management.endpoints.web.exposure.include=health,metrics",
                        "management.endpoint.health.show-details=always",
                        "holdfast.dashboard.enabled=true",
                        "holdfast.dashboard.path=" + DASHBOARD)
                .run();
    }

    @AfterAll
    static void stop() {
        try (LocalServer stopping = server) {
            app.close();
        }
    }

    private HttpResponse<String> send(String user, String path, String form) throws Exception {
        String port = app.getEnvironment().getProperty("local.server.port");
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/shop" + path));
        if (user != null) {
            request.header(
                    "Authorization", "Basic " + Base64.getEncoder().encodeToString((user + ":secret").getBytes(UTF_8)));
        }
        if (form != null) {
            request.header("Content-Type", "application/x-www-form-urlencoded")
                    .POST(HttpRequest.BodyPublishers.ofString(form));
        }
        return browser.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    private HttpResponse<String> get(String user, String path) throws Exception {
        return send(user, path, null);
    }

    @Test
    void theActuatorShowsMetricsAndHealth() throws Exception {
        app.getBean(Holdfast.class).queue("emails", String.class).enqueue("hello");
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(get(null, "/actuator/metrics/holdfast.outcomes?tag=outcome:completed")
                                .body())
                        .contains("\"value\":1.0"));
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(get(null, "/actuator/metrics").body())
                        .contains("holdfast.process", "holdfast.events"));
        awaitHealth("\"state\":\"UP\"", 200);

        server.kill();
        awaitHealth("\"state\":\"CUT_OFF\"", 503);
        server.restart();
        awaitHealth("\"state\":\"UP\"", 200);
    }

    private void awaitHealth(String detail, int status) {
        await().atMost(Duration.ofMinutes(1)).untilAsserted(() -> {
            HttpResponse<String> health = get(null, "/actuator/health/holdfast");
            assertThat(health.body()).contains(detail);
            assertThat(health.statusCode()).isEqualTo(status);
        });
    }

    @Test
    void lookingAtTheDashboardTakesARole() throws Exception {
        assertThat(get(null, DASHBOARD).statusCode()).isEqualTo(401);
        assertThat(get("customer", DASHBOARD).statusCode()).isEqualTo(403);
        assertThat(get("reader", DASHBOARD).statusCode()).isEqualTo(200);
        assertThat(get("reader", "/ops/jobs").headers().firstValue("Location")).contains("jobs/");
    }

    @Test
    void anOperatorsFormPassesBothChecksAgainstForgery() throws Exception {
        JobQueue<String> queue = app.getBean(Holdfast.class).queue("idle", String.class);
        queue.enqueue("waiting");
        String page = get("operator", DASHBOARD + "pause?queue=idle").body();
        Matcher form = Pattern.compile("<form[^>]* action=\"([^\"]*pause[^\"]*)\".*?</form>", Pattern.DOTALL)
                .matcher(page);
        assertThat(form.find()).as(page).isTrue();
        String action = DASHBOARD + form.group(1).replace("&amp;", "&");
        String fields = Pattern.compile("name=\"([^\"]*)\" value=\"([^\"]*)\"")
                .matcher(form.group())
                .results()
                .map(field -> field.group(1) + "=" + URLEncoder.encode(field.group(2), UTF_8))
                .collect(Collectors.joining("&"));

        assertThat(send("reader", action, fields).statusCode()).isEqualTo(403);
        assertThat(queue.stats().isPaused()).isFalse();
        assertThat(send("operator", action, fields).statusCode()).isLessThan(400);
        assertThat(queue.stats().isPaused()).isTrue();
    }

    @Test
    void aDashboardThatNothingProtectsFailsTheStart() {
        WebApplicationContextRunner open = new WebApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(HoldfastAutoConfiguration.class))
                .withPropertyValues("holdfast.url=" + server.url());
        open.run(off -> assertThat(off).doesNotHaveBean(ServletRegistrationBean.class));

        open = open.withPropertyValues("holdfast.dashboard.enabled=true");
        open.run(on -> assertThat(on).getFailure().hasMessageContaining("nothing protects the dashboard"));
        open.withPropertyValues("holdfast.dashboard.token=0123456789abcdef")
                .run(on -> assertThat(on).hasSingleBean(Dashboard.class));
    }

    @Test
    void aDashboardThatWouldHideTheApplicationFailsTheStart() {
        new WebApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(HoldfastAutoConfiguration.class))
                .withPropertyValues(
                        "holdfast.url=" + server.url(),
                        "holdfast.dashboard.enabled=true",
                        "holdfast.dashboard.token=0123456789abcdef",
                        "holdfast.dashboard.path=/")
                .run(app -> assertThat(app).getFailure().hasMessageContaining("would hide every controller"));
    }
}
