package dev.holdfast.spring.internal.actuator;

import dev.holdfast.Holdfast;
import dev.holdfast.micrometer.JobMetrics;
import dev.holdfast.micrometer.JobTracing;
import dev.holdfast.micrometer.SourceMetrics;
import dev.holdfast.spring.HoldfastCustomizer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Reports to the application's registries. Without them, jobs pay nothing. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(MeterRegistry.class)
public final class MicrometerConfiguration {

    /** An application that declares one of these hooks as a bean would otherwise count everything twice. */
    @Bean
    HoldfastCustomizer holdfastMicrometer(ApplicationContext context) {
        return builder -> {
            if (context.getBeanNamesForType(JobTracing.class).length == 0) {
                context.getBeanProvider(ObservationRegistry.class)
                        .ifUnique(registry -> builder.interceptor(new JobTracing(registry)));
            }
            if (context.getBeanNamesForType(JobMetrics.class).length == 0) {
                context.getBeanProvider(MeterRegistry.class).ifUnique(registry -> {
                    JobMetrics metrics = new JobMetrics(registry);
                    builder.listener(metrics).interceptor(metrics);
                });
            }
        };
    }

    /** The actuator binds it to its registry, and only then does it start to read. */
    @Bean
    @ConditionalOnMissingBean
    SourceMetrics holdfastSourceMetrics(Holdfast holdfast) {
        return new SourceMetrics(holdfast);
    }
}
