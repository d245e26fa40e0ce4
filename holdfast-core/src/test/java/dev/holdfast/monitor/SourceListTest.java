package dev.holdfast.monitor;

import static dev.holdfast.support.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfast.Group;
import dev.holdfast.Holdfast;
import dev.holdfast.HoldfastException;
import dev.holdfast.Source;
import dev.holdfast.Topic;
import dev.holdfast.TopicOptions;
import dev.holdfast.admin.Finding;
import dev.holdfast.micrometer.SourceMetrics;
import dev.holdfast.support.TestRedis;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SourceListTest {
    @RegisterExtension
    final TestRedis redis = new TestRedis();

    @Test
    void queuesComeByNameAndThenGroupsAndListingCreatesNothing() {
        Holdfast holdfast = redis.holdfast();
        assertThat(holdfast.sources()).isEmpty();
        holdfast.queue("zebra", String.class).enqueue("x");
        holdfast.queue("emails", String.class).enqueue("x");
        holdfast.topic("ungrouped", String.class).publish("x");
        Topic<String> orders =
                holdfast.topic("orders", String.class, TopicOptions.defaults().key("elsewhere"));
        orders.group("shipping");
        orders.group("billing");
        orders.publish("x");
        List<String> keys = redis.commands().keys("*");

        List<Source<byte[]>> sources = redis.connect(builder -> builder).sources();

        assertThat(idsOf(sources)).containsExactly("emails", "zebra", "orders/billing", "orders/shipping");
        assertThat(((Group<byte[]>) sources.get(2)).stats().lag()).isOne();
        assertThat(redis.commands().keys("*")).containsExactlyInAnyOrderElementsOf(keys);
    }

    @Test
    void topicWhoseStreamWasOverwrittenIsListedAsUnreadable() {
        Holdfast holdfast = redis.holdfast();
        holdfast.topic("bent", String.class).group("shipping");
        holdfast.topic("sound", String.class).group("shipping");
        redis.commands().set("bent", "text");

        List<Source<byte[]>> sources = holdfast.sources();

        assertThat(idsOf(sources)).containsExactly("bent/*", "sound/shipping");
        assertThatThrownBy(sources.get(0)::audit)
                .isInstanceOf(HoldfastException.class)
                .hasMessageContaining("wrong type");
        redis.commands().del("bent");
    }

    @Test
    void deniedTopicIsUnreadableInTheListTheDoctorAndTheMetrics() {
        redis.holdfast().topic("orders", String.class).group("shipping");
        redis.server().call("ACL", "SETUSER", "app", "on", ">secret", "~*", "&*", "+@all");
        Holdfast app = redis.connect(builder -> builder.url(redis.url().replace("://", "://app:secret@")));
        MeterRegistry registry = new SimpleMeterRegistry();
        try (SourceMetrics metrics = new SourceMetrics(app, Duration.ofMillis(20))) {
            metrics.bindTo(registry);
            awaitReadable(registry, "shipping", 1);

            redis.server().call("ACL", "SETUSER", "app", "resetkeys", "~holdfast:*");

            assertThatThrownBy(app.topic("orders", String.class)::exists).hasMessageContaining("NOPERM");
            assertThat(idsOf(app.sources())).containsExactly("orders/*");
            assertThat(app.doctor())
                    .filteredOn(finding -> finding.subject().equals("topic orders"))
                    .extracting(Finding::level)
                    .containsExactly(Finding.Level.WARNING);
            awaitReadable(registry, "*", 0);
            awaitReadable(registry, "shipping", 0);
        }
    }

    private static void awaitReadable(MeterRegistry registry, String group, double expected) {
        eventually()
                .untilAsserted(() -> assertThat(registry.find("holdfast.readable")
                                .tag("group", group)
                                .gauges())
                        .extracting(Gauge::value)
                        .containsExactly(expected));
    }

    private static List<String> idsOf(List<Source<byte[]>> sources) {
        return sources.stream().map(source -> source.id().toString()).toList();
    }
}
