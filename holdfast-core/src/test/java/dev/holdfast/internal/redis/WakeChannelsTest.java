package dev.holdfast.internal.redis;

import static dev.holdfast.support.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.Durability;
import dev.holdfast.support.TestRedis;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WakeChannelsTest {
    @RegisterExtension
    final TestRedis server = new TestRedis();

    @Test
    void listenerThatComesAsAnotherGoesLeavesNoSubscriptionBehind() {
        Endpoint endpoint = Endpoint.parse(server.server().url());
        try (Redis redis = Redis.connect(
                endpoint,
                TlsMaterial.NONE,
                Duration.ofSeconds(30),
                new Safeguards(Durability.none(), false),
                true,
                fault -> {})) {
            for (int i = 0; i < 50; i++) {
                // The second listener is there before Redis confirms that the first has gone.
                subscribed(redis, "channel " + i).close();
                subscribed(redis, "channel " + i).close();
            }

            eventually()
                    .untilAsserted(() ->
                            assertThat(server.commands().pubsubShardChannels()).isEmpty());
        }
    }

    private static WakeChannels.Subscription subscribed(Redis redis, String channel) {
        CompletableFuture<Void> confirmed = new CompletableFuture<>();
        WakeChannels.Subscription subscription = redis.subscribe(channel, () -> confirmed.complete(null));
        confirmed.orTimeout(1, TimeUnit.MINUTES).join();
        return subscription;
    }
}
