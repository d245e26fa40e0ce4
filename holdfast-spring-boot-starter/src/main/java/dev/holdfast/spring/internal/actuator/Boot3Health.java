package dev.holdfast.spring.internal.actuator;

import dev.holdfast.Holdfast;
import dev.holdfast.spring.internal.handler.ManagedWorker;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.actuate.autoconfigure.health.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The health indicator for Boot 3. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(HealthIndicator.class)
public final class Boot3Health {

    @Bean
    @ConditionalOnEnabledHealthIndicator("holdfast")
    @ConditionalOnMissingBean(name = "holdfastHealthIndicator")
    HealthIndicator holdfastHealthIndicator(
            Holdfast holdfast, ManagedWorker worker, ConfigurableListableBeanFactory beans) {
        return () -> {
            HealthCheck check = HealthCheck.of(holdfast, worker, beans);
            return Health.status(check.status()).withDetails(check.details()).build();
        };
    }
}
