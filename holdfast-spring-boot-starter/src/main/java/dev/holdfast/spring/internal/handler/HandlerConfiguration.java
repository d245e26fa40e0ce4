package dev.holdfast.spring.internal.handler;

import dev.holdfast.Holdfast;
import dev.holdfast.spring.JobHandler;
import dev.holdfast.spring.internal.Handles;
import dev.holdfast.spring.internal.HoldfastProperties;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;

/** Runs the {@link JobHandler} methods. */
@Configuration(proxyBeanMethods = false)
public final class HandlerConfiguration {
    HandlerConfiguration() {}

    @Bean
    @Lazy(false)
    ManagedWorker holdfastWorker(
            Holdfast holdfast, Handles handles, HoldfastProperties properties, ConfigurableApplicationContext context) {
        return new ManagedWorker(holdfast, handles, properties, context);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.transaction.interceptor.TransactionInterceptor")
    static final class WithTransactions {
        private WithTransactions() {}

        @Bean
        static RollbackOnFailure holdfastRollbackOnFailure() {
            return new RollbackOnFailure();
        }
    }
}
