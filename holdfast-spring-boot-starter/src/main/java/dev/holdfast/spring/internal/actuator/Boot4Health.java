package dev.holdfast.spring.internal.actuator;

import dev.holdfast.Holdfast;
import dev.holdfast.spring.internal.handler.ManagedWorker;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The health indicator for Boot 4, which has the same classes in other packages. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(HealthIndicator.class)
public final class Boot4Health {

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
