package dev.holdfast.spring;

import dev.holdfast.server.LocalServer;
import java.time.Duration;
import java.util.UUID;
import org.awaitility.Awaitility;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.ClassUtils;

/** Small applications on one shared server, each in a namespace of its own. */
final class Apps {
    static final LocalServer SERVER = LocalServer.start();
    static final boolean BOOT_4 = !SpringBootVersion.getVersion().startsWith("3.");

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(SERVER::close));
        Awaitility.setDefaultTimeout(Duration.ofMinutes(1));
        Awaitility.setDefaultPollInterval(Duration.ofMillis(10));
    }

    private Apps() {}

    /** Has the starter and no word of where Redis is. */
    static ApplicationContextRunner unconnected() {
        return new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(HoldfastAutoConfiguration.class))
                .withPropertyValues("holdfast.namespace=" + UUID.randomUUID());
    }

    static ApplicationContextRunner real() {
        return unconnected().withPropertyValues("holdfast.url=" + SERVER.url());
    }

    static ApplicationContextRunner underKit() {
        return unconnected()
                .withPropertyValues("holdfast.testkit.enabled=true", "holdfast.testkit.url=" + SERVER.url());
    }

    /** Says what {@link SpringApplication} says once the runners have run. */
    static void ready(ConfigurableApplicationContext context) {
        context.publishEvent(new ApplicationReadyEvent(new SpringApplication(), new String[0], context, Duration.ZERO));
    }

    /** Loads one of Boot's classes by the name that it has in the version that runs. */
    static Class<?> boot(String inBoot3, String inBoot4) {
        return ClassUtils.resolveClassName("org.springframework.boot." + (BOOT_4 ? inBoot4 : inBoot3), null);
    }
}
