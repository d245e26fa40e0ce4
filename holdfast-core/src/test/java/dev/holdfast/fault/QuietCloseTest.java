package dev.holdfast.fault;

import static dev.holdfast.support.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.Holdfast;
import dev.holdfast.Topic;
import dev.holdfast.support.Logs;
import dev.holdfast.support.TestRedis;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated("It reads every line of the log")
class QuietCloseTest {
    @RegisterExtension
    final TestRedis redis = new TestRedis();

    @RegisterExtension
    final Logs logs = new Logs();

    @Test
    void closingAClientWithConnectionsOfEveryKindLogsNoWarning() {
        for (int i = 0; i < 20; i++) {
            try (Holdfast holdfast = Holdfast.connect(redis.server().url())) {
                Topic<String> topic = holdfast.topic("events", String.class);
                holdfast.worker().handle(topic.group("workers"), job -> {}).start();
                topic.publish("event");
                eventually().until(() -> topic.group("workers").stats().isDrained());
            }
        }

        assertThat(logs.containing("WARN")).isEmpty();
    }
}
