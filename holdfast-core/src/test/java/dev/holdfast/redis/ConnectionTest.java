package dev.holdfast.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfast.Holdfast;
import dev.holdfast.HoldfastException;
import dev.holdfast.RedisUnavailableException;
import dev.holdfast.server.LocalServer;
import dev.holdfast.support.Drains;
import dev.holdfast.support.TestRedis;
import io.lettuce.core.AclCategory;
import io.lettuce.core.AclSetuserArgs;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectionTest {
    @RegisterExtension
    final TestRedis redis = new TestRedis();

    @Test
    void databasesAndNamespacesAreApart() {
        redis.connect(builder -> builder.url(redis.server().url() + "/3"))
                .queue("jobs", String.class)
                .enqueue("in 3");
        redis.connect(builder -> builder.namespace("shop"))
                .queue("jobs", String.class)
                .enqueue("in shop");

        assertThat(redis.holdfast().queue("jobs", String.class).stats().enqueued())
                .isZero();
        assertThat(redis.commands().keys("*")).isNotEmpty().allMatch(key -> key.startsWith("shop:"));
        redis.commands().select(3);
        assertThat(redis.commands().hlen("holdfast:{jobs}:jobs")).isEqualTo(1);
    }

    @Test
    void aUserWithOnlyOurPrefixAndNoDangerousCommandsCanWork() {
        redis.commands()
                .aclSetuser(
                        "app",
                        AclSetuserArgs.Builder.on()
                                .addPassword("p@ss/w:rd")
                                .keyPattern("shop:*")
                                .channelPattern("shop:*")
                                .allCommands()
                                .removeCategory(AclCategory.DANGEROUS));
        Holdfast app = redis.connect(
                builder -> builder.url(urlWith("app:p%40ss%2Fw%3Ard")).namespace("shop"));

        app.queue("jobs", String.class).enqueue("a");
        app.topic("orders", String.class).publish("b");

        assertThat(app.queue("jobs", String.class)
                        .claim(1, Duration.ZERO)
                        .get(0)
                        .complete())
                .isTrue();
        assertThat(Drains.drain(app, app.topic("orders", String.class).group("g")))
                .containsExactly("b");
    }

    @Test
    void aWrongOrMissingPasswordIsNamedButNeverShown() {
        try (LocalServer locked = LocalServer.start("--requirepass", "right")) {
            String address = "127.0.0.1:" + locked.port();

            assertThat(failureOf("redis://:s3cret@" + address))
                    .contains("refused the user name or password")
                    .doesNotContain("s3cret");
            assertThat(failureOf("redis://" + address)).contains("needs a password");
            Holdfast.connect("redis://:right@" + address).close();
        }
        assertThat(failureOf(urlWith(":s3cret")))
                .contains("without any password configured")
                .doesNotContain("s3cret");
    }

    @Test
    void aConnectionThatClosesWithNoReasonIsTriedAFewTimes() {
        redis.proxy().refuseNewConnections();

        assertThatThrownBy(() -> Holdfast.connect(redis.proxy().url())).isInstanceOf(RedisUnavailableException.class);
        assertThat(redis.proxy().connectionAttempts()).isEqualTo(8);
    }

    @Test
    void aServerThatIsDownFailsAtOnce() {
        redis.server().kill();

        assertThatThrownBy(() -> Holdfast.connect(urlWith(":s3cret")))
                .isInstanceOf(RedisUnavailableException.class)
                .hasMessageContaining("127.0.0.1:" + redis.server().port() + " cannot be reached");
        assertThat(failureOf(urlWith(":s3cret"))).doesNotContain("s3cret");
        redis.server().restart();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "localhost:6379",
                "http://:s3cret@localhost",
                "redis://:s3cret/x@localhost",
                "redis://u:s3cret#@localhost",
                "redis://:s3cret %@localhost",
                "redis://u:s3cret",
                "redis://:s3cret@localhost:99999"
            })
    void aMalformedUrlIsRefusedWithoutRepeatingIt(String url) {
        assertThatThrownBy(() -> Holdfast.builder().url(url))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("must look like redis://")
                .hasMessageNotContaining("s3cret")
                .hasNoCause();
    }

    private String urlWith(String credentials) {
        return redis.server().url().replace("//", "//" + credentials + "@");
    }

    /** Returns all that a log would show of the failure to connect. */
    private static String failureOf(String url) {
        StringWriter trace = new StringWriter();
        assertThatThrownBy(() -> Holdfast.connect(url))
                .isInstanceOf(HoldfastException.class)
                .satisfies(failure -> failure.printStackTrace(new PrintWriter(trace)));
        return trace.toString();
    }
}
