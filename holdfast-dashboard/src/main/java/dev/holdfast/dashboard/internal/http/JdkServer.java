package dev.holdfast.dashboard.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.holdfast.dashboard.Dashboard;
import dev.holdfast.dashboard.DashboardRequest;
import dev.holdfast.dashboard.DashboardResponse;
import dev.holdfast.dashboard.DashboardServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Adapts the JDK's HTTP server to {@link Dashboard#handle}. */
public final class JdkServer implements DashboardServer {
    private static final int THREADS = 32;
    private static final int WAITING_REQUESTS = 256;
    private static final int FORM_BYTES = 16 * 1024;

    private final Dashboard dashboard;
    private final HttpServer server;
    private final URI uri;
    private final ThreadPoolExecutor threads = new ThreadPoolExecutor(
            THREADS,
            THREADS,
            30,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(WAITING_REQUESTS),
            task -> new Thread(task, "holdfast-dashboard"));

    private JdkServer(Dashboard dashboard, InetSocketAddress address, String prefix) throws IOException {
        this.dashboard = dashboard;
        this.server = HttpServer.create(address, 0);
        this.uri = uri(address.getAddress(), server.getAddress().getPort(), prefix);
        threads.allowCoreThreadTimeOut(true);
        server.setExecutor(threads);
        server.createContext("/", this::answer);
    }

    public static DashboardServer start(Dashboard dashboard, InetSocketAddress address, String prefix) {
        try {
            JdkServer started = new JdkServer(dashboard, address, prefix);
            started.server.start();
            return started;
        } catch (IOException e) {
            dashboard.close();
            throw new UncheckedIOException(
                    "The dashboard cannot listen on port %s of %s: %s."
                            .formatted(address.getPort(), address.getHostString(), e.getMessage()),
                    e);
        }
    }

    @Override
    public URI uri() {
        return uri;
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdown();
        dashboard.close();
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            DashboardResponse response = respond(exchange);
            byte[] body = exchange.getRequestMethod().equals("HEAD") ? new byte[0] : response.body();
            response.headers()
                    .forEach((name, values) -> values.forEach(
                            value -> exchange.getResponseHeaders().add(name, value)));
            exchange.sendResponseHeaders(response.status(), body.length == 0 ? -1 : body.length);
            if (body.length > 0) {
                exchange.getResponseBody().write(body);
            }
        }
    }

    private DashboardResponse respond(HttpExchange exchange) throws IOException {
        byte[] form = exchange.getRequestBody().readNBytes(FORM_BYTES + 1);
        if (form.length > FORM_BYTES) {
            return Response.text(413, "A form may have at most 16 KiB.");
        }
        URI target = exchange.getRequestURI();
        DashboardRequest.Builder request = DashboardRequest.builder(exchange.getRequestMethod(), target.getRawPath());
        exchange.getRequestHeaders().forEach((name, values) -> values.forEach(value -> request.header(name, value)));
        try {
            addParameters(requireNonNullElse(target.getRawQuery(), ""), request);
            addParameters(new String(form, UTF_8), request);
        } catch (IllegalArgumentException e) {
            return Response.text(400, "The query or the form is not URL-encoded.");
        }
        return dashboard.handle(request.build());
    }

    private static void addParameters(String encoded, DashboardRequest.Builder request) {
        for (String pair : encoded.split("&", -1)) {
            String[] parts = pair.split("=", 2);
            if (parts.length == 2) {
                request.parameter(URLDecoder.decode(parts[0], UTF_8), URLDecoder.decode(parts[1], UTF_8));
            }
        }
    }

    private static URI uri(InetAddress address, int port, String prefix) {
        InetAddress host = address.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : address;
        try {
            return new URI("http", null, host.getHostAddress(), port, prefix + "/", null, null);
        } catch (URISyntaxException e) {
            throw new IllegalStateException("An address and a checked prefix always make a URI.", e);
        }
    }
}
