package dev.holdfast.spring.internal.test;

import dev.holdfast.Holdfast;
import dev.holdfast.spring.internal.HoldfastProperties;
import dev.holdfast.spring.internal.connection.Attachment;
import dev.holdfast.testkit.HoldfastKit;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.util.StringUtils;

/** Puts the application's {@link Holdfast} under a {@link HoldfastKit}, which tests can have injected. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnBooleanProperty("holdfast.testkit.enabled")
@ConditionalOnClass(HoldfastKit.class)
public final class KitConfiguration {
    static final String KIT = "holdfastKit";

    @Bean(KIT)
    HoldfastKit holdfastKit(HoldfastProperties properties) {
        String url = properties.testkit().url();
        return StringUtils.hasLength(url) ? HoldfastKit.on(url) : HoldfastKit.start();
    }

    @Bean
    Attachment holdfastKitAttachment(HoldfastKit kit) {
        return kit::attach;
    }
}
