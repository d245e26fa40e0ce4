package dev.holdfast.spring;

import dev.holdfast.spring.internal.Handles;
import dev.holdfast.spring.internal.HoldfastProperties;
import dev.holdfast.spring.internal.Requirements;
import dev.holdfast.spring.internal.actuator.Boot3Health;
import dev.holdfast.spring.internal.actuator.Boot4Health;
import dev.holdfast.spring.internal.actuator.MicrometerConfiguration;
import dev.holdfast.spring.internal.connection.ConnectionConfiguration;
import dev.holdfast.spring.internal.handler.HandlerConfiguration;
import dev.holdfast.spring.internal.inject.InjectionConfiguration;
import dev.holdfast.spring.internal.jdbc.JdbcConfiguration;
import dev.holdfast.spring.internal.json.JsonConfiguration;
import dev.holdfast.spring.internal.test.KitConfiguration;
import dev.holdfast.spring.internal.web.DashboardConfiguration;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Import;

/**
 * Sets Holdfast up from the {@code holdfast.*} properties. It has no place in the order of Boot's own configurations,
 * whose names differ between versions, so it looks their beans up only when it needs them.
 */
@AutoConfiguration
@EnableConfigurationProperties(HoldfastProperties.class)
@Import({
    Requirements.class,
    Handles.class,
    JsonConfiguration.class,
    ConnectionConfiguration.class,
    InjectionConfiguration.class,
    HandlerConfiguration.class,
    JdbcConfiguration.class,
    Boot3Health.class,
    Boot4Health.class,
    MicrometerConfiguration.class,
    DashboardConfiguration.class,
    KitConfiguration.class
})
public final class HoldfastAutoConfiguration {
    HoldfastAutoConfiguration() {}
}
