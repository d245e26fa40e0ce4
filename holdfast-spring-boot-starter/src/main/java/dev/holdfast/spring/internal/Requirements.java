package dev.holdfast.spring.internal;

import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Lazy;
import org.springframework.stereotype.Component;
import org.springframework.util.ClassUtils;

/** A feature that is turned on must not be left out in silence, as when its library is missing. */
@Component(Requirements.BEAN)
@Lazy(false)
public final class Requirements {
    public static final String BEAN = "holdfastRequirements";

    Requirements(HoldfastProperties properties, ApplicationContext context) {
        if (Boolean.TRUE.equals(properties.outbox().enabled())) {
            need(context, "outbox", "org.springframework.jdbc.datasource.DataSourceUtils", "spring-boot-starter-jdbc");
        }
        if (properties.dashboard().enabled()) {
            checkSpelling(context, "dashboard");
            need(context, "dashboard", "dev.holdfast.dashboard.Dashboard", "holdfast-dashboard");
            need(context, "dashboard", "jakarta.servlet.Servlet", "spring-boot-starter-web");
        }
        if (properties.testkit().enabled()) {
            checkSpelling(context, "testkit");
            need(context, "testkit", "dev.holdfast.testkit.HoldfastKit", "holdfast-testkit");
        }
    }

    /** Boot binds words such as "on" to true, but its conditions, which add the feature's beans, take only "true". */
    private static void checkSpelling(ApplicationContext context, String feature) {
        String property = "holdfast.%s.enabled".formatted(feature);
        String value = context.getEnvironment().getProperty(property);
        if (!"true".equalsIgnoreCase(value)) {
            throw new IllegalStateException("%s must be true or false, but is '%s'.".formatted(property, value));
        }
    }

    private static void need(ApplicationContext context, String feature, String className, String artifact) {
        if (!ClassUtils.isPresent(className, context.getClassLoader())) {
            throw new IllegalStateException(
                    "holdfast.%s.enabled needs %s. Add it to the dependencies.".formatted(feature, artifact));
        }
    }
}
