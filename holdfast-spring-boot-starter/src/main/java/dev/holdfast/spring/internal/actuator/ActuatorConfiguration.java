package dev.holdfast.spring.internal.actuator;

import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** Adds health, metrics and tracing, each if the application has its library. */
@Configuration(proxyBeanMethods = false)
@Import({Boot3Health.class, Boot4Health.class, MicrometerConfiguration.class})
public final class ActuatorConfiguration {
    ActuatorConfiguration() {}
}
