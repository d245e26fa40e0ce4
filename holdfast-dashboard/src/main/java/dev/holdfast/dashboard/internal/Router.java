package dev.holdfast.dashboard.internal;

import dev.holdfast.HoldfastException;
import dev.holdfast.OutcomeUnknownException;
import dev.holdfast.RedisUnavailableException;
import dev.holdfast.dashboard.Access;
import dev.holdfast.dashboard.Dashboard;
import dev.holdfast.dashboard.DashboardRequest;
import dev.holdfast.dashboard.DashboardResponse;
import dev.holdfast.dashboard.internal.http.Assets;
import dev.holdfast.dashboard.internal.http.Cookies;
import dev.holdfast.dashboard.internal.http.Gate;
import dev.holdfast.dashboard.internal.http.Origins;
import dev.holdfast.dashboard.internal.http.Refusal;
import dev.holdfast.dashboard.internal.http.Response;
import dev.holdfast.dashboard.internal.http.Sessions;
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
                : answer(new Visit(request, new Cookies(request, prefix), route));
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
        Sessions sessions = gate.sessions().orElse(null);
        if (visit.isPost()) {
            visit.csrf().check();
            if (sessions != null && visit.route().equals("sign-in")) {
                return signIn(visit, sessions);
            }
            if (sessions != null && visit.route().equals("sign-out")) {
                return signOut(visit, sessions);
            }
        }
        boolean signedIn = sessions != null && isSignedIn(visit, sessions);
        Access access = gate.accessOf(visit.request(), signedIn);
        if (access == Access.NONE) {
            return challenge(visit);
        }
        visit.admit(access == Access.WRITE, signedIn);
        return routes.answer(visit);
    }

    private boolean isSignedIn(Visit visit, Sessions sessions) {
        try {
            return sessions.isSignedIn(visit.cookies());
        } catch (HoldfastException unknown) {
            // Only the error page follows. This gives it the updates that let it recover, and a way to sign out.
            visit.admit(gate.accessOf(visit.request(), true) == Access.WRITE, true);
            throw unknown;
        }
    }

    private static Response signOut(Visit visit, Sessions sessions) {
        Response response = Response.seeOther("./");
        try {
            sessions.signOut(visit.cookies());
        } catch (HoldfastException e) {
            LOG.warn("A sign-out from the dashboard could not be recorded. {}", e.getMessage());
            response = visit.error(
                    e instanceof RedisUnavailableException || e instanceof OutcomeUnknownException ? 503 : 502,
                    "You are signed out here, but Redis has not recorded it. Until it has, another process of this"
                            + " dashboard would accept a copy of your cookie. A new token ends every session. "
                            + e.getMessage());
        }
        return sessions.erasure(visit.cookies()).map(response::cookie).orElse(response);
    }

    private static Response signIn(Visit visit, Sessions sessions) {
        // Only one of our own pages, so that a forged link cannot lead elsewhere after the sign-in.
        String next = visit.params()
                .text("next")
                .filter(url -> url.matches("[a-z-]*\\?[\\w%&=+*.-]*|workers|schedules|doctor"))
                .orElse("./");
        return sessions.signIn(
                        visit.cookies(), visit.params().text("token").orElse("").strip())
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
