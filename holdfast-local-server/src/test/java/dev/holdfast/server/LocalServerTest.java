package dev.holdfast.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LocalServerTest {
    @Test
    void answersAsSoonAsItHasStarted() throws IOException {
        try (LocalServer server = LocalServer.start()) {
            assertThat(call(server, "PING")).isEqualTo("+PONG");
            assertThat(server.url()).isEqualTo("redis://127.0.0.1:" + server.port());
        }
    }

    @Test
    void startsEvenWhenItDemandsAPassword() throws IOException {
        try (LocalServer server = LocalServer.start("--requirepass", "secret")) {
            assertThat(call(server, "PING")).startsWith("-NOAUTH");
        }
    }

    @Test
    void restartKeepsThePortAndWhatWasPersisted() throws IOException {
        try (LocalServer server = LocalServer.start("--appendonly", "yes", "--appendfsync", "always")) {
            int port = server.port();
            call(server, "INCR visits");

            server.kill();
            assertThatThrownBy(() -> call(server, "PING")).isInstanceOf(IOException.class);
            server.restart();

            assertThat(server.port()).isEqualTo(port);
            assertThat(call(server, "INCR visits")).isEqualTo(":2");
        }
    }

    @Test
    void persistsNothingByDefault() throws IOException {
        try (LocalServer server = LocalServer.start()) {
            call(server, "INCR visits");
            server.restart();
            assertThat(call(server, "INCR visits")).isEqualTo(":1");
        }
    }

    @Test
    void frozenServerAnswersOnlyOnceThawed() throws IOException {
        try (LocalServer server = LocalServer.start();
                Socket socket = connect(server)) {
            server.freeze();
            socket.setSoTimeout(200);
            socket.getOutputStream().write("PING\r\n".getBytes(UTF_8));
            assertThatThrownBy(() -> readLine(socket)).isInstanceOf(SocketTimeoutException.class);

            server.thaw();
            socket.setSoTimeout(30_000);
            assertThat(readLine(socket)).isEqualTo("+PONG");
        }
    }

    @Test
    void closeLeavesNothingBehindEvenWhenFrozen() {
        LocalServer server = LocalServer.start("--appendonly", "yes");
        long pid = server.pid();
        server.freeze();

        server.close();
        server.close();

        assertThat(ProcessHandle.of(pid)).isEmpty();
        assertThat(server.directory()).doesNotExist();
        assertThatIllegalStateException().isThrownBy(server::restart);
    }

    @Test
    void jvmExitLeavesNothingBehind() throws IOException, InterruptedException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process jvm = new ProcessBuilder(
                        java, "-cp", System.getProperty("java.class.path"), ForgetsToClose.class.getName())
                .start();
        List<String> printed = jvm.inputReader(UTF_8).lines().toList();

        assertThat(jvm.waitFor()).isZero();
        assertThat(ProcessHandle.of(Long.parseLong(printed.get(0)))).isEmpty();
        assertThat(Path.of(printed.get(1))).doesNotExist();
    }

    @Test
    void movesOnWhenAnotherServerHasThePort() throws IOException {
        try (LocalServer first = LocalServer.start();
                LocalServer second = LocalServer.start(
                        ServerSettings.of(),
                        Launch.FROM_ARGUMENTS,
                        IntStream.iterate(first.port(), port -> port + 1).iterator()::nextInt)) {
            assertThat(second.port()).isNotEqualTo(first.port());
            assertThat(call(first, "INCR visits")).isEqualTo(":1");
            assertThat(call(second, "INCR visits")).isEqualTo(":1");
        }
    }

    @Test
    void badSettingIsReportedInTheServersWords() {
        assertThatThrownBy(() -> LocalServer.start("--no-such-setting", "1"))
                .isInstanceOf(LocalServerException.class)
                .hasMessageContaining("no-such-setting");
    }

    @Test
    void refusesSettingsThatWouldHideTheServerFromIt() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> LocalServer.start("--daemonize", "yes"))
                .withMessageContaining("--daemonize");
    }

    private static String call(LocalServer server, String command) throws IOException {
        try (Socket socket = connect(server)) {
            socket.getOutputStream().write((command + "\r\n").getBytes(UTF_8));
            return readLine(socket);
        }
    }

    private static Socket connect(LocalServer server) throws IOException {
        return new Socket(InetAddress.getLoopbackAddress(), server.port());
    }

    private static String readLine(Socket socket) throws IOException {
        return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
    }

    static final class ForgetsToClose {
        public static void main(String[] args) {
            LocalServer server = LocalServer.start();
            System.out.println(server.pid());
            System.out.println(server.directory());
        }

        private ForgetsToClose() {}
    }
}
