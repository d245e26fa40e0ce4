package dev.holdfast.dashboard.internal.http;

import dev.holdfast.dashboard.DashboardRequest;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Keeps other sites from using an operator's browser to reach the dashboard. */
public final class Origins {
    /** No other site can make one of these its own name. */
    private static final Pattern NOT_REBINDABLE = Pattern.compile("localhost|\\d{1,3}(\\.\\d{1,3}){3}|\\[[\\da-f:.]+]");

    private final Set<String> hosts;
    private final boolean anyHost;

    public Origins(Set<String> hosts, boolean anyHost) {
        this.hosts = Set.copyOf(hosts);
        this.anyHost = anyHost;
    }

    public void checkHost(DashboardRequest request) {
        String name = withoutPort(host(request));
        if (!anyHost && !hosts.contains(name) && !NOT_REBINDABLE.matcher(name).matches()) {
            throw Refusal.forbidden("The dashboard does not answer to this host name. To allow it, start the dashboard"
                    + " with --allow-host, or call allowHost on its builder.");
        }
    }

    /** A link from another site has no {@code Origin}, so alerts can still link here. */
    public void checkOrigin(DashboardRequest request) {
        Optional<String> site = request.header("Sec-Fetch-Site");
        if (site.filter("same-origin"::equals).isPresent()) {
            return; // No page can set this header, and it stays true behind a proxy that rewrites Host.
        }
        boolean foreign = request.header("Origin")
                .filter(origin -> !isOurs(origin, request))
                .isPresent();
        boolean postedElsewhere = request.method().equals("POST") && site.isPresent();
        if (foreign || postedElsewhere) {
            throw Refusal.forbidden("This request came from another site. If a proxy stands in between, have it pass"
                    + " the Host header on, or allow its host name.");
        }
    }

    private boolean isOurs(String origin, DashboardRequest request) {
        String authority = origin.toLowerCase(Locale.ROOT).replaceFirst("^https?://", "");
        return authority.equals(host(request)) || hosts.contains(withoutPort(authority));
    }

    private static String host(DashboardRequest request) {
        return request.header("Host").orElse("").toLowerCase(Locale.ROOT);
    }

    private static String withoutPort(String authority) {
        return authority.replaceFirst(":\\d+$", "");
    }
}
