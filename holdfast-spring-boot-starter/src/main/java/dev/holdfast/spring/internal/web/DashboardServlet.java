package dev.holdfast.spring.internal.web;

import dev.holdfast.dashboard.Access;
import dev.holdfast.dashboard.Authenticator;
import dev.holdfast.dashboard.Dashboard;
import dev.holdfast.dashboard.DashboardRequest;
import dev.holdfast.dashboard.DashboardResponse;
import dev.holdfast.spring.internal.HoldfastProperties;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Collections;
import java.util.function.Supplier;
import org.springframework.security.web.csrf.CsrfToken;

/** Passes requests to the dashboard, with the user whom the application has authenticated. */
final class DashboardServlet extends HttpServlet {
    private static final long serialVersionUID = 1L;

    /** The dashboard's request has no roles, so they travel beside it. */
    private static final ThreadLocal<Access> GRANTED = ThreadLocal.withInitial(() -> Access.NONE);

    private final transient Supplier<Dashboard> dashboard;
    private final transient HoldfastProperties.Dashboard settings;

    DashboardServlet(Supplier<Dashboard> dashboard, HoldfastProperties.Dashboard settings) {
        this.dashboard = dashboard;
        this.settings = settings;
    }

    /** Being signed in is not enough, since a shop's customers are signed in too. */
    static Authenticator byRole() {
        return request -> GRANTED.get();
    }

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response) throws IOException {
        DashboardResponse answer;
        GRANTED.set(accessOf(request));
        try {
            answer = dashboard.get().handle(translate(request));
        } finally {
            GRANTED.remove();
        }
        response.setStatus(answer.status());
        answer.headers().forEach((name, values) -> values.forEach(value -> response.addHeader(name, value)));
        response.setContentLength(answer.body().length);
        if (!request.getMethod().equals("HEAD")) {
            response.getOutputStream().write(answer.body());
        }
    }

    private Access accessOf(HttpServletRequest request) {
        if (request.isUserInRole(settings.writeRole())) {
            return Access.WRITE;
        }
        return request.isUserInRole(settings.readRole()) ? Access.READ : Access.NONE;
    }

    private static DashboardRequest translate(HttpServletRequest request) {
        String path = request.getRequestURI().substring(request.getContextPath().length());
        DashboardRequest.Builder builder =
                DashboardRequest.builder(request.getMethod(), path).secure(request.isSecure());
        for (String name : Collections.list(request.getHeaderNames())) {
            Collections.list(request.getHeaders(name)).forEach(value -> builder.header(name, value));
        }
        if (request.getHeader("Host") == null) {
            builder.header("Host", request.getServerName() + ":" + request.getServerPort());
        }
        request.getParameterMap().forEach((name, values) -> builder.parameter(name, values[0]));
        if (request.getUserPrincipal() != null) {
            builder.principal(request.getUserPrincipal());
        }
        // For null, instanceof loads no class, so this works without Spring Security.
        Object csrf = request.getAttribute("org.springframework.security.web.csrf.CsrfToken");
        if (csrf instanceof CsrfToken token) {
            builder.formField(token.getParameterName(), token.getToken());
        }
        return builder.build();
    }
}
