package dev.holdfast.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfast.JobOptions;
import dev.holdfast.JobQueue;
import dev.holdfast.Schedule;
import dev.holdfast.SourceId;
import dev.holdfast.dashboard.internal.act.Action;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SafetyTest {
    private static final String TOKEN = "correct-horse-battery-staple";
    private static final String PAUSE = "pause?queue=jobs";

    @RegisterExtension
    final Site site = new Site();

    @Test
    void itListensOnLoopbackAndNowhereElseWithoutCredentials() {
        Dashboard.Builder open = Dashboard.builder(site.holdfast());

        assertThat(site.uri("").getHost()).isEqualTo("127.0.0.1");
        assertThatThrownBy(() -> open.start(new InetSocketAddress(0))).hasMessageContaining("needs a token");
        assertThatThrownBy(open::build).hasMessageContaining("needs a token");
        assertThatThrownBy(() -> open.start(site.uri("").getPort()))
                .isInstanceOf(UncheckedIOException.class)
                .hasMessageContaining("cannot listen on port");
        assertThatThrownBy(() -> open.allowAnyHost().start(0)).hasMessageContaining("needs a token");
        assertThatThrownBy(() -> open.token("short")).hasMessageContaining("at least 16");
        assertThatThrownBy(() -> open.pathPrefix("/a/../b")).hasMessageContaining("path prefix");
        assertThatThrownBy(() -> open.allowHost("https://a.example")).hasMessageContaining("no scheme");
    }

    @Test
    void onlyKnownHostNamesAreAnswered() {
        Dashboard dashboard = mounted(builder -> builder.allowHost("Jobs.example"));

        Map.of(
                        "localhost:1", 200,
                        "[::1]:1", 200,
                        "192.0.2.1", 200,
                        "jobs.EXAMPLE:443", 200,
                        "rebound.example", 403,
                        "localhost.rebound.example", 403,
                        "127.0.0.1.rebound.example", 403,
                        "", 403)
                .forEach((host, status) -> assertThat(dashboard
                                .handle(DashboardRequest.builder("GET", "/")
                                        .header("host", host)
                                        .build())
                                .status())
                        .as(host)
                        .isEqualTo(status));
    }

    @Test
    void changeNeedsAPostFromOurOwnPage() {
        JobQueue<String> queue = site.queue("jobs");
        queue.enqueue("job");
        HttpResponse<String> question = site.get(PAUSE);
        String cookie = cookieOf(question);
        String origin = "http://" + site.uri("").getAuthority();
        assertThat(question.body()).contains("value=\"" + cookie.substring(cookie.indexOf('=') + 1));

        assertThat(List.of(
                        site.post(PAUSE, ""),
                        site.post(PAUSE, cookie),
                        site.post(PAUSE, "", "Cookie", cookie),
                        site.post(PAUSE, "holdfast_csrf=" + "0".repeat(32), "Cookie", cookie),
                        site.post(PAUSE, cookie, "Cookie", cookie, "Origin", "http://127.0.0.1:1"),
                        site.post(PAUSE, cookie, "Cookie", cookie, "Origin", "null"),
                        site.post(PAUSE, cookie, "Cookie", cookie, "Sec-Fetch-Site", "same-site"),
                        site.post(PAUSE, "", "X-Requested-With", "x", "Origin", "https://other.example"),
                        site.get("api/overview", "Origin", "https://other.example")))
                .allMatch(response -> response.statusCode() == 403);
        assertThat(site.get("api/" + PAUSE).statusCode()).isEqualTo(405);
        assertThat(queue.stats().isPaused()).isFalse();

        assertThat(site.post(PAUSE, cookie, "Cookie", cookie, "Origin", origin).statusCode())
                .isEqualTo(303);
        assertThat(queue.stats().isPaused()).isTrue();
        String[] proxied = {"Cookie", cookie, "Origin", "https://proxy.example", "Sec-Fetch-Site", "same-origin"};
        assertThat(site.post(PAUSE, cookie, proxied).statusCode()).isEqualTo(303);
        assertThat(site.post(PAUSE, "", proxied).statusCode()).isEqualTo(403);
    }

    @Test
    void readOnlyDashboardOffersNoChangeAndMakesNone() {
        JobQueue<String> queue = site.kill("jobs", List.of("bad"));
        String id = queue.deadLetters().list(1).get(0).id();
        site.start(builder -> builder.readOnly(true));
        String writes = writeCount();

        for (Action action : Action.values()) {
            assertThat(site.act(action.path() + "?queue=jobs&id=" + id).statusCode())
                    .isEqualTo(403);
        }
        for (String page : List.of("", "source", "jobs", "dead", "job", "workers", "schedules", "doctor")) {
            assertThat(site.get(page + "?queue=jobs&id=" + id).body())
                    .contains("Read-only")
                    .doesNotContain("data-ask", "method=\"post\"");
        }
        assertThat(writeCount()).isEqualTo(writes);
    }

    private String writeCount() {
        return site.redis().call("INFO", "persistence").get(0).replaceFirst("(?s).*since_last_save:(\\d+).*", "$1");
    }

    @Test
    void tokenGuardsEverythingButHealthAndStaticFiles() {
        site.queue("jobs").enqueue("job");
        site.start(builder -> builder.token(TOKEN));

        for (String page : List.of("", "api/overview", "metrics", "nonsense", PAUSE)) {
            assertThat(site.get(page).statusCode()).as(page).isEqualTo(401);
            assertThat(site.get(page, "Authorization", "Bearer " + TOKEN + "x").statusCode())
                    .isEqualTo(401);
        }
        assertThat(site.act(PAUSE).statusCode()).isEqualTo(401);
        assertThat(site.get("health").statusCode()).isEqualTo(200);
        assertThat(site.get("assets/dashboard.css").statusCode()).isEqualTo(200);
        assertThat(site.get("metrics", "Authorization", "Bearer " + TOKEN).statusCode())
                .isEqualTo(200);
    }

    @Test
    void sessionCannotBeForgedAndSigningInLeadsOnlyToOurPages() {
        site.start(builder -> builder.token(TOKEN));

        assertThat(signIn("token=wrong").headers().allValues("Set-Cookie")).noneMatch(set -> set.contains("session"));
        assertThat(signIn("token=" + TOKEN + "&next=//other.example").headers().firstValue("Location"))
                .hasValue("./");
        HttpResponse<String> signedIn = signIn("token=" + TOKEN + "&next=" + Site.encode("dead?queue=a%2Fb"));

        assertThat(signedIn.headers().firstValue("Location")).hasValue("dead?queue=a%2Fb");
        assertThat(signedIn.headers().firstValue("Set-Cookie").orElseThrow())
                .contains("HttpOnly", "SameSite")
                .doesNotContain(TOKEN);
        String session = cookieOf(signedIn);
        assertThat(site.get("", "Cookie", session).statusCode()).isEqualTo(200);
        assertThat(site.get("", "Cookie", session.replace("=", "=9")).statusCode())
                .isEqualTo(401);
    }

    private HttpResponse<String> signIn(String form) {
        return site.post("sign-in", form, "X-Requested-With", "test");
    }

    @Test
    void applicationMountsItUnderAPrefixAndBehindItsOwnSecurity() {
        site.queue("jobs").enqueue("job");
        Dashboard dashboard = mounted(builder -> builder.pathPrefix("/admin/jobs/")
                .allowAnyHost()
                .authenticator(request -> request.principal()
                        .map(user -> Access.valueOf(user.getName()))
                        .orElse(Access.NONE)));

        assertThat(dashboard.handle(request("GET", "/admin/jobs/").build()).status())
                .isEqualTo(401);
        assertThat(dashboard.handle(request("GET", "/admin/jobs").build()).headers())
                .containsEntry("Location", List.of("jobs/"));
        assertThat(dashboard.handle(request("GET", "/admin/jobsy/").build()).status())
                .isEqualTo(404);
        DashboardRequest.Builder pause = request("POST", "/admin/jobs/pause").header("X-Requested-With", "test");
        assertThat(dashboard.handle(pause.principal(() -> "READ").build()).status())
                .isEqualTo(403);
        DashboardResponse stranger = dashboard.handle(
                request("GET", "/admin/jobs/").principal(() -> "NONE").build());
        assertThat(stranger.status()).isEqualTo(403);
        assertThat(stranger.headers()).doesNotContainKey("WWW-Authenticate");
        assertThat(dashboard.handle(pause.principal(() -> "BROKEN").build()).status())
                .isEqualTo(500);
        assertThat(dashboard.handle(pause.principal(() -> "WRITE").build()).status())
                .isEqualTo(303);

        DashboardResponse page = dashboard.handle(request("GET", "/admin/jobs/source")
                .principal(() -> "WRITE")
                .formField("_csrf", "theirs")
                .secure(true)
                .build());
        assertThat(new String(page.body(), StandardCharsets.UTF_8)).contains("name=\"_csrf\" value=\"theirs\"");
        assertThat(page.headers().get("Set-Cookie")).singleElement().asString().endsWith("; Secure");
    }

    private static DashboardRequest.Builder request(String method, String path) {
        return DashboardRequest.builder(method, path)
                .header("Host", "shop.example")
                .parameter("queue", "jobs");
    }

    private Dashboard mounted(UnaryOperator<Dashboard.Builder> settings) {
        Dashboard.Builder trusting = Dashboard.builder(site.holdfast()).authenticator(request -> Access.WRITE);
        return site.closeLater(settings.apply(trusting).build());
    }

    @Test
    void pagesHoldNoInlineCodeAndNameNothingOutsideTheirFolder() {
        String id =
                site.kill("jobs", List.of("bad")).deadLetters().list(1).get(0).id();

        for (String page : List.of("", "source", "jobs", "dead", "job", "workers", "schedules", "purge", "nonsense")) {
            HttpResponse<String> response = site.get(page + "?queue=jobs&id=" + id);
            assertThat(response.headers().firstValue("Content-Security-Policy").orElseThrow())
                    .startsWith("default-src 'none'")
                    .contains("frame-ancestors 'none'")
                    .doesNotContain("unsafe", "*");
            assertThat(response.body())
                    .as(page)
                    .doesNotContainPattern("<style|<script(?! defer src=)| style=| on\\w+=")
                    .doesNotContainPattern("(href|src|action)=\"(/|\\w+:|\\.\\.)");
        }
        assertThat(site.get("assets/%2e%2e/Dashboard.class").statusCode()).isEqualTo(404);
    }

    @Test
    void redactedTextIsNeitherShownNorFound() {
        JobQueue<String> queue = site.kill("jobs", List.of("card secret"));
        String dead = queue.deadLetters().list(1).get(0).id();
        String ready = queue.enqueue("card secret", JobOptions.defaults().header("key", "secret"))
                .id();
        queue.schedules().put("daily", Schedule.every(Duration.ofDays(1)), "card secret");
        site.start(builder -> builder.redactor(new Redactor() {
            @Override
            public String redact(SourceId source, String payload) {
                return payload.replace("secret", "***");
            }

            @Override
            public String redactHeader(SourceId source, String name, String value) {
                throw new IllegalStateException(value);
            }

            @Override
            public String redactError(SourceId source, String error) {
                return redact(source, error);
            }
        }));
        String cause = site.json("dead?queue=jobs").at("/causes/0/key").asText();

        for (String page : List.of("jobs?", "dead?", "schedules?", "job?id=" + dead, "job?id=" + ready)) {
            for (String form : List.of("", "api/")) {
                assertThat(site.get(form + page + "&queue=jobs").body())
                        .as(form + page)
                        .contains("card ***")
                        .doesNotContain("secret");
            }
        }
        assertThat(site.get("purge-dead?queue=jobs&cause=" + cause).body())
                .contains("card ***")
                .doesNotContain("secret");
        assertThat(site.json("jobs?queue=jobs&q=card").get("jobs")).hasSize(1);
        assertThat(site.json("jobs?queue=jobs&q=secret").get("jobs")).isEmpty();
        assertThat(site.json("dead?queue=jobs&q=secret").get("jobs")).isEmpty();
    }

    @Test
    void payloadThatOverflowsTheRedactorsStackIsHidden() {
        site.queue("jobs").enqueue("secret".repeat(100_000));
        site.start(builder -> builder.redactor((source, payload) -> payload.replaceAll("(secret|pin\\d*)+", "***")));

        assertThat(site.get("jobs?queue=jobs").body())
                .contains("the redactor failed")
                .doesNotContain("secret");
    }

    private static String cookieOf(HttpResponse<String> response) {
        return response.headers().firstValue("Set-Cookie").orElseThrow().split(";", 2)[0];
    }
}
