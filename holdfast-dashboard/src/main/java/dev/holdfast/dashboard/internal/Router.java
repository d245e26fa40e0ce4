package dev.holdfast.dashboard.internal;

import dev.holdfast.HoldfastException;
import dev.holdfast.OutcomeUnknownException;
import dev.holdfast.RedisUnavailableException;
import dev.holdfast.dashboard.Access;
import dev.holdfast.dashboard.Dashboard;
import dev.holdfast.dashboard.DashboardRequest;
import dev.holdfast.dashboard.DashboardResponse;
import dev.holdfast.dashboard.internal.http.Assets;
import dev.holdfast.dashboard.internal.http.Gate;
import dev.holdfast.dashboard.internal.http.Origins;
import dev.holdfast.dashboard.internal.http.Refusal;
import dev.holdfast.dashboard.internal.http.Response;
import dev.holdfast.dashboard.internal.view.Visit;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes every request through the same checks, in order, and turns each failure into an answer. */
final class Router implements Dashboard {
    private static final Logger LOG = LoggerFactory.getLogger(Router.class);
    private static final Set<String> METHODS = Set.of("GET", "HEAD", "POST");

    private final String prefix;
    private final Origins origins;
    private final Gate gate;
    private final Routes routes;

    Router(String prefix, Origins origins, Gate gate, Routes routes) {
        this.prefix = prefix;
        this.origins = origins;
        this.gate = gate;
        this.routes = routes;
    }

    @Override
    public DashboardResponse handle(DashboardRequest request) {
        if (!METHODS.contains(request.method())) {
            return Response.text(405, "The dashboard takes GET, HEAD and POST.").header("Allow", "GET, HEAD, POST");
        }
        try {
            origins.checkHost(request);
            origins.checkOrigin(request);
        } catch (Refusal refusal) {
            return Response.text(refusal.status(), String.valueOf(refusal.getMessage()));
        }
        String path = request.path();
        if (path.equals(prefix) && !prefix.isEmpty()) {
            // Relative links need the closing slash.
            return Response.seeOther(prefix.substring(prefix.lastIndexOf('/') + 1) + "/");
        }
        if (!path.startsWith(prefix + "/")) {
            return Response.text(404, "The dashboard is at " + prefix + "/.");
        }
        String route = path.substring(prefix.length() + 1);
        return route.startsWith(Assets.FOLDER)
                ? Assets.serve(route.substring(Assets.FOLDER.length()))
                : answer(new Visit(request, route));
    }

    private Response answer(Visit visit) {
        try {
            return visit.route().equals("health") ? routes.health() : admit(visit);
        } catch (Refusal refusal) {
            return visit.error(refusal.status(), refusal.getMessage());
        } catch (RedisUnavailableException e) {
            return visit.error(503, e.getMessage());
        } catch (OutcomeUnknownException e) {
            return visit.error(503, "The change may or may not have been made. " + e.getMessage());
        } catch (HoldfastException e) {
            return visit.error(502, e.getMessage());
        } catch (RuntimeException e) {
            LOG.error("The dashboard could not answer a request.", e);
            return visit.error(500, "The cause is in the server's log.");
        }
    }

    private Response admit(Visit visit) {
        DashboardRequest request = visit.request();
        if (visit.isPost()) {
            visit.csrf().check();
            if (gate.hasToken() && visit.route().equals("sign-in")) {
                return signIn(visit);
            }
            if (visit.route().equals("sign-out")) {
                return Response.seeOther("./").cookie(gate.signOut(request));
            }
        }
        Access access = gate.accessOf(request);
        if (access == Access.NONE) {
            return challenge(visit);
        }
        visit.admit(access == Access.WRITE, gate.hasSession(request));
        return routes.answer(visit);
    }

    private Response signIn(Visit visit) {
        // Only one of our own pages, so that a forged link cannot lead elsewhere after the sign-in.
        String next = visit.params()
                .text("next")
                .filter(url -> url.matches("[a-z-]*\\?[\\w%&=+*.-]*|workers|schedules|doctor"))
                .orElse("./");
        return gate.signIn(
                        visit.request(), visit.params().text("token").orElse("").strip())
                .map(session -> Response.seeOther(next).cookie(session))
                .orElseGet(() -> visit.signInPage(next, true).header("WWW-Authenticate", "Bearer"));
    }

    private Response challenge(Visit visit) {
        if (!gate.hasToken() && visit.request().principal().isPresent()) {
            // The application knows who this is, so asking for a password would not help.
            return visit.error(403, "You may not use this dashboard.");
        }
        if (!gate.hasToken()) {
            return visit.error(401, "You may not use this dashboard.")
                    .header("WWW-Authenticate", "Basic realm=\"Holdfast\", charset=\"UTF-8\"");
        }
        Response response = visit.isForPeople()
                ? visit.signInPage(visit.isPost() ? "./" : visit.url(), false)
                : visit.error(401, "Send the dashboard's token as 'Authorization: Bearer TOKEN'.");
        return response.header("WWW-Authenticate", "Bearer");
    }

    @Override
    public void close() {
        routes.close();
    }
}
