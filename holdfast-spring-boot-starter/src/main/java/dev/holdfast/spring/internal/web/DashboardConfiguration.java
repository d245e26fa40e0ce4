package dev.holdfast.spring.internal.web;

import static java.util.Objects.requireNonNull;

import dev.holdfast.Holdfast;
import dev.holdfast.dashboard.Authenticator;
import dev.holdfast.dashboard.Dashboard;
import dev.holdfast.dashboard.Redactor;
import dev.holdfast.spring.internal.HoldfastProperties;
import jakarta.servlet.http.HttpServlet;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.web.servlet.ServletRegistrationBean;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.util.StringUtils;

/** Mounts the dashboard as a servlet, so that every request passes the application's filters. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnBooleanProperty("holdfast.dashboard.enabled")
@ConditionalOnClass({Dashboard.class, HttpServlet.class})
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
public final class DashboardConfiguration {
    private static final String SPRING_SECURITY = "springSecurityFilterChain";

    @Bean
    Dashboard holdfastDashboard(Holdfast holdfast, HoldfastProperties properties, ApplicationContext context) {
        HoldfastProperties.Dashboard settings = properties.dashboard();
        Authenticator authenticator =
                context.getBeanProvider(Authenticator.class).getIfAvailable();
        boolean hasToken = StringUtils.hasLength(settings.token());
        if (authenticator == null && !hasToken && !context.containsBean(SPRING_SECURITY)) {
            throw new IllegalStateException("holdfast.dashboard.enabled is set, but nothing protects the dashboard. Add"
                    + " Spring Security, declare an Authenticator bean, or set holdfast.dashboard.token.");
        }
        Dashboard.Builder builder = Dashboard.builder(holdfast)
                .pathPrefix(settings.path())
                .readOnly(settings.readOnly())
                .allowAnyHost()
                .authenticator(authenticator != null ? authenticator : DashboardServlet.byRole());
        if (hasToken) {
            builder.token(requireNonNull(settings.token()));
        }
        context.getBeanProvider(Redactor.class).ifAvailable(builder::redactor);
        return builder.build();
    }

    /** Servlets are registered before most beans are made, so the dashboard is looked up later. */
    @Bean
    ServletRegistrationBean<HttpServlet> holdfastDashboardServlet(
            ObjectProvider<Dashboard> dashboard, HoldfastProperties properties) {
        HoldfastProperties.Dashboard settings = properties.dashboard();
        String folder = StringUtils.trimTrailingCharacter(settings.path(), '/');
        if (folder.isEmpty()) {
            throw new IllegalStateException(
                    "holdfast.dashboard.path is the root, and would hide every controller. Set one such as /holdfast.");
        }
        return new ServletRegistrationBean<>(new DashboardServlet(dashboard::getObject, settings), folder + "/*");
    }
}
