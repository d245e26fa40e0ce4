package dev.holdfast.testsupport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.holdfast.server.LocalServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class FaultProxyTest {
    @AutoClose
    private final LocalServer server = LocalServer.start();

    @AutoClose
    private final FaultProxy proxy = FaultProxy.to(server.port());

    @AutoClose
    private final Client client = new Client(proxy.port());

    @AutoClose
    private final Client direct = new Client(server.port());

    FaultProxyTest() throws IOException {}

    @Test
    void passesNestedRepliesAndLargeValuesUnchanged() throws IOException {
        String value = "line\r\n*2\r\né".repeat(20_000);
        assertThat(client.call("GET", "absent")).isEqualTo("$-1\r\n");
        assertThat(client.call("HELLO", "3")).startsWith("%");
        client.call("HSET", "hash", "field", value);

        direct.call("HELLO", "3");
        assertThat(client.call("HGETALL", "hash")).contains(value).isEqualTo(direct.call("HGETALL", "hash"));
    }

    @Test
    void delayedRepliesComeLateAndInOrder() throws IOException {
        Duration delay = Duration.ofMillis(50);
        proxy.delayReplies(delay);
        try (Client distant = new Client(proxy.port())) {
            long start = System.nanoTime();
            distant.send("INCR", "steps");
            distant.send("INCR", "steps");

            assertThat(distant.read()).isEqualTo(":1\r\n");
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(delay);
            assertThat(distant.read()).isEqualTo(":2\r\n");
        }
    }

    @Test
    void dropsOnlyTheMatchingReplyOfAPipeline() throws IOException {
        DroppedReply dropped = proxy.dropReply(request -> request.contains("second"), Aftermath.CUT);

        client.send("INCRBY", "first", "1");
        client.send("INCRBY", "second", "2");

        assertThat(client.read()).isEqualTo(":1\r\n");
        assertThat(dropped.await()).isEqualTo(":2\r\n");
        client.assertCut();
        assertThat(direct.call("EXISTS", "second")).isEqualTo(":1\r\n");
    }

    @Test
    void droppedReplyCanLeaveTheConnectionSilentAndSparesTheRepeat() throws IOException {
        DroppedReply dropped = proxy.dropReply(request -> request.command().equals("INCR"), Aftermath.SILENCE);

        client.send("incr", "visits");
        dropped.await();

        client.assertSilent();
        assertThat(callOnNewConnection("INCR", "visits")).isEqualTo(":2\r\n");
    }

    @Test
    void waitsForAScriptThatReallyRan() throws IOException {
        DroppedReply dropped = proxy.dropReply(Request::isScript, Aftermath.CUT);

        assertThat(client.call("EVALSHA", "0".repeat(40), "0")).startsWith("-NOSCRIPT");
        assertThat(dropped.happened()).isFalse();
        client.send("EVAL", "return 7", "0");

        assertThat(dropped.await()).isEqualTo(":7\r\n");
    }

    @Test
    void heldRequestArrivesAfterItsRepeatThoughItsClientHasGone() throws IOException {
        HeldRequest held = proxy.holdBack(request -> request.contains("visits"), Aftermath.SILENCE);
        client.send("INCR", "visits");
        assertThat(held.await().arguments()).containsExactly("visits");
        client.close();
        await().until(() -> proxy.openConnections() == 0);

        assertThat(callOnNewConnection("INCR", "visits")).isEqualTo(":1\r\n");
        assertThat(held.deliver()).isEqualTo(":2\r\n");
    }

    @Test
    void heldRequestKeepsTheDatabaseOfItsConnection() throws IOException {
        HeldRequest held = proxy.holdBack(request -> request.contains("visits"), Aftermath.CUT);
        client.call("SELECT", "3");
        client.send("INCR", "visits");
        client.assertCut();

        held.deliver();

        direct.call("SELECT", "3");
        assertThat(direct.call("EXISTS", "visits")).isEqualTo(":1\r\n");
    }

    @Test
    void silencedConnectionReachesNothingWhileNewOnesWork() throws IOException {
        client.call("PING");
        proxy.silenceOpenConnections();

        client.send("INCR", "visits");

        client.assertSilent();
        assertThat(callOnNewConnection("INCR", "visits")).isEqualTo(":1\r\n");
    }

    @Test
    void healingEndsAPartition() throws IOException {
        proxy.silence();
        try (Client late = new Client(proxy.port())) {
            late.send("PING");
            await().until(() -> proxy.requestCount() == 1);
            late.assertSilent();

            proxy.heal();

            late.assertCut();
            assertThat(callOnNewConnection("PING")).isEqualTo("+PONG\r\n");
        }
    }

    @Test
    void refusingSparesOpenConnectionsUntilTheyAreCut() throws IOException {
        client.call("PING");
        proxy.refuseNewConnections();

        try (Client refused = new Client(proxy.port())) {
            refused.assertCut();
        }
        assertThat(client.call("PING")).isEqualTo("+PONG\r\n");
        proxy.cut();

        client.assertCut();
        assertThat(proxy.connectionAttempts()).isEqualTo(2);
        assertThat(proxy.openConnections()).isZero();
    }

    @Test
    void outlivesARestartOfTheServer() throws IOException {
        client.call("PING");

        server.restart();

        client.assertCut();
        assertThat(callOnNewConnection("PING")).isEqualTo("+PONG\r\n");
    }

    @Test
    void countsRequestsAndNotTheCommandsInsideScripts() throws IOException {
        LongSupplier scripts = proxy.countRequests(Request::isScript);

        client.call("PING");
        client.call("EVAL", "redis.call('PING') return redis.call('PING')", "0");

        assertThat(proxy.requestCount()).isEqualTo(2);
        assertThat(scripts.getAsLong()).isEqualTo(1);
        assertThat(proxy.openConnections()).isEqualTo(1);
    }

    private String callOnNewConnection(String... words) throws IOException {
        try (Client fresh = new Client(proxy.port())) {
            return fresh.call(words);
        }
    }

    /** A client that never reconnects or repeats, so that a test sees exactly what the proxy did. */
    private static final class Client implements AutoCloseable {
        private static final int PATIENCE_MILLIS = 30_000;

        private final Socket socket;

        Client(int port) throws IOException {
            socket = new Socket(InetAddress.getLoopbackAddress(), port);
            socket.setSoTimeout(PATIENCE_MILLIS);
        }

        String call(String... words) throws IOException {
            send(words);
            return read();
        }

        void send(String... words) throws IOException {
            StringBuilder request = new StringBuilder("*" + words.length + "\r\n");
            for (String word : words) {
                request.append("$" + word.getBytes(UTF_8).length + "\r\n" + word + "\r\n");
            }
            socket.getOutputStream().write(request.toString().getBytes(UTF_8));
        }

        String read() throws IOException {
            return Frame.read(socket.getInputStream()).toString();
        }

        void assertCut() {
            assertThatThrownBy(this::read)
                    .isInstanceOf(IOException.class)
                    .isNotInstanceOf(SocketTimeoutException.class);
        }

        void assertSilent() throws IOException {
            socket.setSoTimeout(200);
            assertThatThrownBy(this::read).isInstanceOf(SocketTimeoutException.class);
            socket.setSoTimeout(PATIENCE_MILLIS);
        }

        @Override
        public void close() throws IOException {
            socket.close();
        }
    }
}
