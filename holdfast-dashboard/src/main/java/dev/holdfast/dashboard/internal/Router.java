package dev.holdfast.dashboard.internal;

import dev.holdfast.HoldfastException;
import dev.holdfast.OutcomeUnknownException;
import dev.holdfast.RedisUnavailableException;
import dev.holdfast.dashboard.Access;
import dev.holdfast.dashboard.Dashboard;
import dev.holdfast.dashboard.DashboardRequest;
import dev.holdfast.dashboard.DashboardResponse;
import dev.holdfast.dashboard.internal.http.AccessControl;
import dev.holdfast.dashboard.internal.http.Assets;
import dev.holdfast.dashboard.internal.http.Cookies;
import dev.holdfast.dashboard.internal.http.Origins;
import dev.holdfast.dashboard.internal.http.Refusal;
import dev.holdfast.dashboard.internal.http.Response;
import dev.holdfast.dashboard.internal.http.Sessions;
import dev.holdfast.dashboard.internal.view.PageContext;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes every request through the same checks, in order, and turns each failure into an answer. */
final class Router implements Dashboard {
    private static final Logger LOG = LoggerFactory.getLogger(Router.class);
    private static final Set<String> METHODS = Set.of("GET", "HEAD", "POST");

    private final String prefix;
    private final Origins origins;
    private final AccessControl accessControl;
    private final Routes routes;

    Router(String prefix, Origins origins, AccessControl accessControl, Routes routes) {
        this.prefix = prefix;
        this.origins = origins;
        this.accessControl = accessControl;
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
                : answer(new PageContext(request, new Cookies(request, prefix), route));
    }

    private Response answer(PageContext context) {
        try {
            return context.route().equals("health") ? routes.health() : admit(context);
        } catch (Refusal refusal) {
            return context.error(refusal.status(), refusal.getMessage());
        } catch (RedisUnavailableException e) {
            return context.error(503, e.getMessage());
        } catch (OutcomeUnknownException e) {
            return context.error(503, "The change may or may not have been made. " + e.getMessage());
        } catch (HoldfastException e) {
            return context.error(502, e.getMessage());
        } catch (RuntimeException e) {
            LOG.error("The dashboard could not answer a request.", e);
            return context.error(500, "The cause is in the server's log.");
        }
    }

    private Response admit(PageContext context) {
        Sessions sessions = accessControl.sessions().orElse(null);
        if (context.isPost()) {
            context.csrf().check();
            if (sessions != null && context.route().equals("sign-in")) {
                return signIn(context, sessions);
            }
            if (sessions != null && context.route().equals("sign-out")) {
                return signOut(context, sessions);
            }
        }
        boolean signedIn = sessions != null && isSignedIn(context, sessions);
        Access access = accessControl.accessOf(context.request(), signedIn);
        if (access == Access.NONE) {
            return challenge(context);
        }
        context.admit(access == Access.WRITE, signedIn);
        return routes.answer(context);
    }

    private boolean isSignedIn(PageContext context, Sessions sessions) {
        try {
            return sessions.isSignedIn(context.cookies());
        } catch (HoldfastException unknown) {
            // Only the error page follows. This gives it the updates that let it recover, and a way to sign out.
            context.admit(accessControl.accessOf(context.request(), true) == Access.WRITE, true);
            throw unknown;
        }
    }

    private static Response signOut(PageContext context, Sessions sessions) {
        Response response = Response.seeOther("./");
        try {
            sessions.signOut(context.cookies());
        } catch (HoldfastException e) {
            LOG.warn("A sign-out from the dashboard could not be recorded. {}", e.getMessage());
            response = context.error(
                    e instanceof RedisUnavailableException || e instanceof OutcomeUnknownException ? 503 : 502,
                    "You are signed out here, but Redis has not recorded it. Until it has, another process of this"
                            + " dashboard would accept a copy of your cookie. A new token ends every session. "
                            + e.getMessage());
        }
        return sessions.erasure(context.cookies()).map(response::cookie).orElse(response);
    }

    private static Response signIn(PageContext context, Sessions sessions) {
        // Only one of our own pages, so that a forged link cannot lead elsewhere after the sign-in.
        String next = context.params()
                .text("next")
                .filter(url -> url.matches("[a-z-]*\\?[\\w%&=+*.-]*|workers|schedules|doctor"))
                .orElse("./");
        return sessions.signIn(
                        context.cookies(),
                        context.params().text("token").orElse("").strip())
                .map(session -> Response.seeOther(next).cookie(session))
                .orElseGet(() -> context.signInPage(next, true).header("WWW-Authenticate", "Bearer"));
    }

    private Response challenge(PageContext context) {
        if (!accessControl.hasToken() && context.request().principal().isPresent()) {
            // The application knows who this is, so asking for a password would not help.
            return context.error(403, "You may not use this dashboard.");
        }
        if (!accessControl.hasToken()) {
            return context.error(401, "You may not use this dashboard.")
                    .header("WWW-Authenticate", "Basic realm=\"Holdfast\", charset=\"UTF-8\"");
        }
        Response response = context.isForPeople()
                ? context.signInPage(context.isPost() ? "./" : context.url(), false)
                : context.error(401, "Send the dashboard's token as 'Authorization: Bearer TOKEN'.");
        return response.header("WWW-Authenticate", "Bearer");
    }

    @Override
    public void close() {
        routes.close();
    }
}
