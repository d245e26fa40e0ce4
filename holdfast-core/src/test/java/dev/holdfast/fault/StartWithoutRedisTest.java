package dev.holdfast.fault;

import static dev.holdfast.support.Waits.eventually;
import static dev.holdfast.support.Waits.next;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfast.Enqueued;
import dev.holdfast.GroupOptions;
import dev.holdfast.Holdfast;
import dev.holdfast.HoldfastException;
import dev.holdfast.JobQueue;
import dev.holdfast.PlainKeys;
import dev.holdfast.QueueFullException;
import dev.holdfast.QueueOptions;
import dev.holdfast.RedisUnavailableException;
import dev.holdfast.Topic;
import dev.holdfast.TopicOptions;
import dev.holdfast.Worker;
import dev.holdfast.admin.Health;
import dev.holdfast.internal.client.ClientInternals;
import dev.holdfast.internal.relay.EncodedItem;
import dev.holdfast.server.LocalCluster;
import dev.holdfast.server.LocalSentinel;
import dev.holdfast.server.LocalServer;
import dev.holdfast.server.ServerSettings;
import dev.holdfast.support.Waits;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;

class StartWithoutRedisTest {
    private static final QueueOptions ROOM_FOR_ONE = QueueOptions.defaults().maxLength(1);

    private static Holdfast.Builder client(String url) {
        return Holdfast.builder().url(url).requireRedisAtStart(false).timeout(Waits.DEADLINE);
    }

    private static EncodedItem stored(EncodedItem item) {
        return EncodedItem.read(item.destination(), item.bytes());
    }

    /** Starts a whole program while the servers are down, and then starts them. */
    private static void assertCatchesUp(String url, List<LocalServer> servers) throws InterruptedException {
        servers.forEach(LocalServer::kill);
        BlockingQueue<String> handled = new LinkedBlockingQueue<>();
        try (Holdfast holdfast = client(url).build()) {
            JobQueue<String> small = holdfast.queue("small", String.class, ROOM_FOR_ONE);
            JobQueue<String> wide =
                    holdfast.queue("wide", String.class, QueueOptions.defaults().partitions(4));
            Topic<String> news = holdfast.topic("news", String.class);
            Worker worker = holdfast.worker()
                    .handle(wide, job -> handled.add(job.payload()))
                    .handle(
                            news.group("readers", GroupOptions.defaults().startAt(GroupOptions.NOW)),
                            job -> handled.add(job.payload()))
                    .start();
            CompletableFuture<Enqueued> first = small.enqueueAsync("first");
            CompletableFuture<Enqueued> second = small.enqueueAsync("second");
            CompletableFuture<Enqueued> published = CompletableFuture.supplyAsync(() -> news.publish("entry"));

            assertThat(worker.health().status()).isEqualTo(Health.Status.CUT_OFF);
            assertThat(worker.health().detail()).contains("cannot be reached");

            servers.forEach(LocalServer::restart);

            assertThat(first.join().outcome()).isEqualTo(Enqueued.Outcome.ADDED);
            assertThatThrownBy(second::join).hasCauseInstanceOf(QueueFullException.class);
            published.join();
            assertThat(next(handled)).isEqualTo("entry");
            wide.enqueueAll(List.of("job", "job", "job", "job"));
            eventually().until(() -> List.copyOf(handled).equals(List.of("job", "job", "job", "job")));
            assertThat(wide.options().partitions()).isEqualTo(4);
            eventually().until(() -> worker.health().isUp());
        }
    }

    @Test
    void optionsAndGroupsComeBeforeJobsWhenAServerStarts() throws InterruptedException {
        try (LocalServer server = LocalServer.start()) {
            assertCatchesUp(server.url(), List.of(server));
        }
    }

    @Test
    void optionsAndGroupsComeBeforeJobsWhenSentinelsStart() throws InterruptedException {
        try (LocalSentinel servers = LocalSentinel.start(1)) {
            // Sentinels that saw the primary die could promote its replica.
            List<LocalServer> all = Stream.concat(servers.nodes().stream(), servers.sentinels().stream())
                    .toList();
            servers.sentinels().forEach(LocalServer::kill);
            assertCatchesUp(servers.url(), all);
        }
    }

    @Test
    void aServerThatTurnsOutToBeAClustersNodeLeadsToTheWholeCluster() throws InterruptedException {
        try (LocalCluster cluster = LocalCluster.start(2)) {
            assertCatchesUp(cluster.nodes().get(0).url(), cluster.nodes());

            assertThat(cluster.nodes()).noneMatch(node -> node.call("DBSIZE").equals(List.of("0")));
        }
    }

    @Test
    void byDefaultAServerThatIsDownIsAnError() {
        try (LocalServer server = LocalServer.start()) {
            server.kill();

            assertThatThrownBy(() -> Holdfast.connect(server.url())).isInstanceOf(RedisUnavailableException.class);
        }
    }

    @Test
    void whatARunningServerRefusesIsStillAnErrorAtOnce() {
        try (LocalServer server = LocalServer.start(ServerSettings.of().password("right"));
                Holdfast holdfast =
                        client(server.url().replace("//", "//:right@")).build()) {
            server.call("SET", "mail", "text");

            assertThatThrownBy(client(server.url().replace("//", "//:wrong@"))::build)
                    .hasMessageContaining("refused the user name or password");
            assertThatThrownBy(() -> holdfast.queue(
                            "mail", String.class, QueueOptions.defaults().from(PlainKeys.list("mail"))))
                    .hasMessageContaining("'mail'");
        }
    }

    @Test
    void aServerThatDiesDuringTheStartIsWaitedForOnlyOnce() {
        try (LocalServer server = LocalServer.start()) {
            try (Holdfast holdfast =
                    client(server.url()).timeout(Duration.ofSeconds(2)).build()) {
                server.kill();

                // One timeout for each would take over three minutes.
                eventually().until(() -> {
                    for (int i = 0; i < 100; i++) {
                        holdfast.queue("queue-" + i, String.class, ROOM_FOR_ONE);
                    }
                    return true;
                });
                JobQueue<String> last = holdfast.queue("queue-99", String.class);
                assertThatThrownBy(() -> last.enqueue("never sent")).isInstanceOf(RedisUnavailableException.class);

                server.restart();

                eventually()
                        .ignoreExceptions()
                        .until(() -> holdfast.queueNames().size() == 100);
                assertThat(last.options().maxLength()).hasValue(1);
                assertThat(last.stats().enqueued()).isZero();
            }
        }
    }

    @Test
    void optionsThatAreRefusedLateHoldUpOnlyTheirQueueUntilTheCauseIsMended() throws InterruptedException {
        try (LocalServer server = LocalServer.start()) {
            server.call("SET", "mail", "text");
            server.call("SAVE");
            server.kill();
            try (Holdfast holdfast = client(server.url()).build()) {
                BlockingQueue<String> handled = new LinkedBlockingQueue<>();
                JobQueue<String> other = holdfast.queue("other", String.class, ROOM_FOR_ONE);
                JobQueue<String> mail = holdfast.queue(
                        "mail", String.class, QueueOptions.defaults().from(PlainKeys.list("mail")));
                Worker worker = holdfast.worker()
                        .handle(mail, job -> handled.add(job.payload()))
                        .start();

                server.restart();

                assertThat(other.enqueue("job").outcome()).isEqualTo(Enqueued.Outcome.ADDED);
                assertThatThrownBy(() -> mail.enqueue("job"))
                        .isExactlyInstanceOf(HoldfastException.class)
                        .hasMessageContaining("'mail'");
                eventually().until(() -> worker.health().detail().contains("'mail'"));

                server.call("DEL", "mail");
                server.call("RPUSH", "mail", "item");

                assertThat(next(handled)).isEqualTo("item");
            }
        }
    }

    @Test
    void entriesPackedBeforeATopicsKeyIsKnownReachThatKeyInOrder() {
        try (LocalServer server = LocalServer.start()) {
            try (Holdfast earlier = Holdfast.connect(server.url())) {
                earlier.topic("news", String.class, TopicOptions.defaults().key("legacy"))
                        .publish("0");
            }
            server.call("SAVE");
            server.kill();
            try (Holdfast holdfast = client(server.url()).build()) {
                ClientInternals client = ClientInternals.of(holdfast);
                Topic<String> news = holdfast.topic("news", String.class);
                Topic<String> usual = holdfast.topic("usual", String.class);
                EncodedItem early = stored(client.encode(news, "1"));
                EncodedItem earlyUsual = stored(client.encode(usual, "1"));

                server.restart();

                Map<String, EncodedItem> items = new LinkedHashMap<>();
                assertThat(news.exists()).isTrue();
                assertThat(usual.exists()).isFalse();
                items.put("a", early);
                items.put("b", stored(client.encode(holdfast.topic("news", String.class), "2")));
                items.put("c", stored(client.encode(news, "3")));
                assertThat(client.relayTarget().reserve(items).send().join()).isEmpty();

                assertThat(server.call("XRANGE", "legacy", "-", "+"))
                        .filteredOn(word -> word.length() == 1)
                        .containsExactly("0", "1", "2", "3");
                assertThat(server.call("EXISTS", "news")).containsExactly("0");
                // The outbox keeps rows in order only if their destinations are the same text.
                assertThat(items.get("c").destination()).isEqualTo(early.destination());
                assertThat(client.encode(usual, "2").destination()).isEqualTo(earlyUsual.destination());
            }
        }
    }

    @RepeatedTest(5) // The close races with the first wait.
    void aWorkerThatHasYetToStartCanBeClosedAndClosesWithItsClient() throws InterruptedException {
        try (LocalServer server = LocalServer.start()) {
            server.kill();
            Worker left;
            try (Holdfast holdfast = client(server.url()).build()) {
                JobQueue<String> queue = holdfast.queue("jobs", String.class);
                Worker closed = holdfast.worker().handle(queue, job -> {}).start();
                left = holdfast.worker().handle(queue, job -> {}).start();

                closed.close();

                assertThat(closed.await(Duration.ZERO)).isTrue();
                assertThat(closed.health().status()).isEqualTo(Health.Status.CLOSED);
                assertThat(left.await(Duration.ZERO)).isFalse();
            }
            assertThat(left.await(Waits.DEADLINE)).isTrue();
        }
    }
}
