package dev.holdfast.examples;

import dev.holdfast.Holdfast;
import dev.holdfast.dashboard.Access;
import dev.holdfast.dashboard.Dashboard;
import dev.holdfast.dashboard.DashboardRequest;
import dev.holdfast.dashboard.DashboardResponse;
import dev.holdfast.dashboard.DashboardServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.security.Principal;
import java.util.Set;

/** The dashboard inside an application: on a port of its own, and then behind the application's own login. */
final class Embedded {
    private Embedded() {}

    static void run(String url, PrintStream out) throws IOException {
        try (Holdfast holdfast = Holdfast.connect(url)) {
            holdfast.queue("payments", String.class).enqueue("card 4242424242424242");
            serve(holdfast, 0, out);
            mount(holdfast, () -> "ada", Set.of("ada"), out);
        }
    }

    private static void serve(Holdfast holdfast, int port, PrintStream out) throws IOException {
        DashboardServer server = Dashboard.builder(holdfast)
                .redactor((source, payload) -> payload.replaceAll("\\d{16}", "****"))
                .start(port);

        try (server;
                InputStream jobs =
                        server.uri().resolve("api/jobs?queue=payments").toURL().openStream()) {
            String json = new String(jobs.readAllBytes(), StandardCharsets.UTF_8);
            out.println("Redacted: " + json.contains("card ****"));
        }
    }

    private static void mount(Holdfast holdfast, Principal user, Set<String> operators, PrintStream out) {
        Dashboard dashboard = Dashboard.builder(holdfast)
                .pathPrefix("/admin/jobs")
                .allowHost("shop.example.com")
                .authenticator(request -> request.principal()
                        .map(who -> operators.contains(who.getName()) ? Access.WRITE : Access.READ)
                        .orElse(Access.NONE))
                .build();

        DashboardResponse response = dashboard.handle(DashboardRequest.builder("GET", "/admin/jobs/dead")
                .header("Host", "shop.example.com")
                .parameter("queue", "payments")
                .principal(user)
                .build());

        out.println("Status: " + response.status());
        dashboard.close();
    }
}
