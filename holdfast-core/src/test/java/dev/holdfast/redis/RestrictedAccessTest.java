package dev.holdfast.redis;

import static dev.holdfast.redis.Jobs.awaitDrained;
import static dev.holdfast.redis.Jobs.numbered;
import static dev.holdfast.redis.Jobs.partitioned;
import static dev.holdfast.support.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfast.Group;
import dev.holdfast.Holdfast;
import dev.holdfast.HoldfastException;
import dev.holdfast.JobOptions;
import dev.holdfast.JobQueue;
import dev.holdfast.PermanentFailure;
import dev.holdfast.PlainKeys;
import dev.holdfast.QueueOptions;
import dev.holdfast.Topic;
import dev.holdfast.server.LocalCertificate;
import dev.holdfast.server.LocalCluster;
import dev.holdfast.server.LocalSentinel;
import dev.holdfast.server.LocalServer;
import dev.holdfast.server.ServerSettings;
import dev.holdfast.support.Waits;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** As on a managed server: only TLS, and a user with few rights. Isolated, since the whole JVM has one trust store. */
@Isolated
class RestrictedAccessTest {
    private static final String USER =
            "--user app on >s3cr@t ~shop:* &shop:* +@all -@dangerous -config -client -keys -function";

    private static LocalCertificate certificate;

    @BeforeAll
    static void trustACertificate(@TempDir Path folder) {
        certificate = LocalCertificate.create(folder);
        System.setProperty("javax.net.ssl.trustStore", certificate.trustStore().toString());
        System.setProperty("javax.net.ssl.trustStorePassword", certificate.trustStorePassword());
    }

    @AfterAll
    static void restoreTheTrustStore() {
        System.clearProperty("javax.net.ssl.trustStore");
        System.clearProperty("javax.net.ssl.trustStorePassword");
    }

    @Test
    void everythingWorksOnOneServer() {
        try (LocalServer server = LocalServer.start(restricted())) {
            useEverything(asApp(server.url()), List.of(server));
        }
    }

    @Test
    void everythingWorksOnACluster() {
        try (LocalCluster cluster = LocalCluster.start(3, 0, restricted())) {
            useEverything(asApp(cluster.url()), cluster.nodes());
        }
    }

    @Test
    void everythingWorksBehindSentinelsThatDemandNothing() {
        try (LocalSentinel sentinel = LocalSentinel.start(0, restricted(), ServerSettings.of())) {
            useEverything(asApp(sentinel.url()), sentinel.nodes());
        }
    }

    @Test
    void sentinelsAreAskedWithTheSameCredentialsUnlessTheUrlHasOthers() {
        ServerSettings forSentinels = ServerSettings.of(
                        "--user app on >s3cr@t +@all --user watcher on >other +@all".split(" ", -1))
                .password("for-the-default-user");
        try (LocalSentinel sentinel = LocalSentinel.start(0, restricted(), forSentinels)) {
            String url = asApp(sentinel.url());
            useEverything(url, sentinel.nodes());

            sentinel.sentinels().forEach(each -> each.call("ACL", "DELUSER", "app"));
            assertThatThrownBy(() -> connect(url))
                    .isInstanceOf(HoldfastException.class)
                    .hasMessageContaining("password")
                    .hasMessageNotContaining("s3cr");
            for (String query :
                    List.of("sentinelUser=watcher&sentinelPassword=other", "sentinelPassword=for-the-default-user")) {
                try (Holdfast holdfast = connect(url.replace("#", "?" + query + "#"))) {
                    assertThat(holdfast.queueNames()).contains("work");
                }
            }
        }
    }

    private static void useEverything(String url, List<LocalServer> servers) {
        try (Holdfast holdfast = connect(url)) {
            JobQueue<String> queue = partitioned(holdfast, 3);
            JobQueue<String> fromList = holdfast.queue(
                    "plain", String.class, QueueOptions.defaults().from(PlainKeys.list("shop:tasks")));
            Topic<String> topic = holdfast.topic("orders", String.class);
            Group<String> group = topic.group("shipping");
            holdfast.worker()
                    .handle(queue, job -> {
                        if (job.payload().equals("bad")) {
                            throw new PermanentFailure("never");
                        }
                    })
                    .handle(fromList, job -> {})
                    .handle(group, job -> {})
                    .start();

            queue.enqueueAll(numbered("job", 9));
            queue.enqueue("bad", JobOptions.defaults().uniqueKey("key").delay(Duration.ofMillis(50)));
            fromList.enqueue("beside the list");
            topic.publishAll(numbered("order", 3));

            awaitDrained(queue, 9);
            awaitDrained(fromList, 1);
            eventually().until(() -> group.stats().acknowledged() == 3);
            eventually().until(() -> holdfast.workers().size() == 1 && group.workerCount() == 1);
            assertThat(queue.deadLetters().purgeAll()).isOne();
            assertThat(List.of(queue, fromList, group))
                    .allSatisfy(source -> assertThat(source.audit().problems()).isEmpty());
        }
        assertThat(servers)
                .flatExtracting(server -> server.call("ACL", "LOG"))
                .as("what was denied")
                .isEmpty();
    }

    private static ServerSettings restricted() {
        return ServerSettings.of(USER.split(" ", -1))
                .password("for-the-default-user")
                .tls(certificate);
    }

    private static String asApp(String url) {
        return url.replace("://", "://app:s3cr%40t@");
    }

    private static Holdfast connect(String url) {
        return Holdfast.builder()
                .url(url)
                .namespace("shop")
                .timeout(Waits.DEADLINE)
                .build();
    }
}
